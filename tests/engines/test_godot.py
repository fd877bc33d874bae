"""Godot imports the pages and loads the resources. It has no screen, so we cut sprites out by what it reports."""
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from awkward import FRAME_MS, WALK, assert_same_picture, bake, snippet
from native import MORE_SPRITES, ODD_WALK, SETTINGS, bake_hats, frame_picture
from project import RED, TIMEOUT, Project

PRESET = """[preset.0]
name="pack"
platform="Linux/X11"
runnable=false
export_filter="all_resources"
include_filter=""
exclude_filter=""
patch_list=PoolStringArray()
[preset.0.options]
"""


def godot(project, *arguments):
    home = project.root.parent / "home"
    home.mkdir(exist_ok=True)
    done = subprocess.run(["godot3-server", "--path", project.root, "--language", "en", *arguments], text=True,
                          env={"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "en_US.UTF-8"},
                          capture_output=True, errors="replace", timeout=TIMEOUT)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def import_pages(project):
    project.write("project.godot", "config_version=4\n")
    project.write("export_presets.cfg", PRESET)
    # Unlike --editor --quit, an export waits until the pages are imported.
    godot(project, "--export-pack", "pack", project.root.parent / "game.pck")


@pytest.fixture(scope="module")
def game(program, tmp_path_factory):
    """One project for all tests, since the editor is slow to start."""
    project = Project(program, tmp_path_factory.mktemp("godot") / "game")
    bake(project, "godot", sprites=MORE_SPRITES, settings=SETTINGS)
    bake_hats(project, "godot")
    project.paint("glass/pane_1.png", RED)
    project.paint("glass/pane_2.png", RED)
    project.rule("glass", source="glass", atlas={"premultiply": True}, export=["godot"],
                 settings=[{"match": "pane_2", "frame_ms": 150}])
    project.run("bake")
    for folder in ["art_src", "glass"]:
        project.write(f"{folder}/.gdignore", "")
    import_pages(project)
    return project


@pytest.fixture(scope="module")
def report(game):
    game.write("wanted.json", json.dumps([str(path.relative_to(game.root)) for path in game.out.rglob("*.tres")]))
    game.write("snippet.gd", snippet("engines/godot.md", "gdscript"))
    shutil.copy(Path(__file__).with_name("godot_report.gd"), game.root)
    assert "ERROR" not in godot(game, "--script", "godot_report.gd").stderr
    return json.loads((game.root / "report.json").read_text())


def picture(game, texture):
    canvas = Image.new("RGBA", texture["size"])
    if texture["page"]:
        x, y, w, h = texture["region"]
        with Image.open(game.root / texture["page"].removeprefix("res://")) as page:
            assert list(page.size) == texture["page_size"]
            canvas.paste(page.convert("RGBA").crop((x, y, x + w, y + h)), texture["margin"][:2])
    return canvas


def test_every_sprite_has_its_name_and_pixels(game, report):
    textures = [facts for path, facts in report["resources"].items() if path.startswith("out/units/godot/sprites/")]
    assert sorted(texture["name"] for texture in textures) == sorted(MORE_SPRITES)
    for texture in textures:
        assert_same_picture(picture(game, texture), MORE_SPRITES[texture["name"]], texture["name"])


def test_an_animation_spans_two_pages(game, report):
    animations = report["resources"]["out/units/godot/animations.tres"]
    assert set(animations) == {"walk", ODD_WALK}
    walk = animations["walk"]
    assert walk["speed"] == 1000 / FRAME_MS
    assert len({frame["page"] for frame in walk["frames"]}) == 2
    for frame, name in zip(walk["frames"], WALK, strict=True):
        assert_same_picture(picture(game, frame), MORE_SPRITES[name], name)


def test_a_shifted_frame_keeps_its_centre_and_every_pixel(game, report):
    animations = report["resources"]["out/hats/godot/animations.tres"]
    manifest = game.manifest("hats")
    for name, frames in manifest["animations"].items():
        for texture, frame in zip(animations[name]["frames"], frames, strict=True):
            size = manifest["sprites"][frame["sprite"]]["size"]
            room = [(grown - side) // 2 for grown, side in zip(texture["size"], size)]
            assert_same_picture(picture(game, texture), frame_picture(game.out / "hats", frame, room), name)
            left, top, spare_x, spare_y = texture["margin"]
            assert 0 <= left <= spare_x and 0 <= top <= spare_y


def test_longer_frames_are_repeated(report):
    pane = report["resources"]["out/glass/godot/animations.tres"]["pane"]
    assert pane["speed"] == 20
    assert [frame["name"] for frame in pane["frames"]] == ["pane_1"] * 2 + ["pane_2"] * 3


def test_pivots_and_borders_are_metadata(report):
    assert report["resources"]["out/units/godot/sprites/wide.tres"]["pivot"] == [0.25, 1]
    assert report["resources"]["out/units/godot/sprites/panel.tres"]["borders"] == [1, 2, 3, 4]


def test_premultiplied_pages_come_with_their_material(report):
    assert report["resources"]["out/glass/godot/material.tres"] is True
    assert "out/units/godot/material.tres" not in report["resources"]


def test_the_manuals_script_runs(report):
    assert report["snippet"] == ["shape", len(WALK)]

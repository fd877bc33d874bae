"""Godot 4 imports the godot4 export and draws it. scripts/test-godot4 supplies the program as $GODOT4."""
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

sys.path += [str(Path(__file__).resolve().parents[1] / folder) for folder in ["cli", "engines"]]

from awkward import ODD_NAMES, snippet, speckled  # noqa: E402
from project import REPOSITORY, TIMEOUT, Project  # noqa: E402

BACKGROUND = (0, 0, 255, 255)


def ball(number):
    """Round, translucent and off centre, so that a fringe, a shift or a square shows."""
    pixels = np.array(speckled((16, 16), (2 + number, 3, 10, 10), 1 + number, alpha=160))
    y, x = np.indices((16, 16))
    pixels[(x - 6.5 - number) ** 2 + (y - 7.5) ** 2 > 25] = 0
    return pixels


def godot(project, *arguments, screen=False, may_complain=False):
    done = subprocess.run([*(["xvfb-run", "-a"] if screen else []), os.environ["GODOT4"], "--path", project.root,
                           "--audio-driver", "Dummy", *arguments], capture_output=True, text=True, timeout=TIMEOUT,
                          env={"PATH": os.environ["PATH"], "HOME": str(project.root.parent), "LANG": "C.UTF-8"})
    assert done.returncode == 0 and (may_complain or "res://out" not in done.stderr), done.stdout + done.stderr


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    program = Path(os.environ.get("SPRITEBAKE", REPOSITORY / "build/spritebake")).resolve()
    project = Project(program, tmp_path_factory.mktemp("godot4") / "game")
    for number, name in enumerate(["walk_1", "walk_2", "shape"]):
        project.save(f"art/{name}.png", ball(number))
    project.save(f"art/{ODD_NAMES[0]}.png", ball(3))
    project.write("art/.gdignore", "")
    settings = [{"match": "walk", "repeat": 1}, {"match": "walk_2", "frame_ms": 250},
                {"match": "shape", "pivot": [0.25, 1], "borders": [1, 2, 3, 4]}]
    project.rule("units", source="art", atlas={"premultiply": True}, settings=settings, export=["godot4"])
    project.rule("lit", source="art", maps={"normal": {"suffix": "_n"}}, export=["godot4"])
    project.run("bake")
    project.write("project.godot", "config_version=5\n")
    project.write("snippet.gd", snippet("engines/godot4.md", "gdscript"))
    shutil.copy(Path(__file__).with_name("report.gd"), project.root)
    godot(project, "--headless", "--import")
    godot(project, "--rendering-driver", "opengl3", "--script", "report.gd", screen=True)
    return project


def test_a_trimmed_animated_premultiplied_sprite_is_drawn_as_painted(game):
    for frame in range(2):
        expected = Image.new("RGBA", (64, 32), BACKGROUND)
        expected.alpha_composite(Image.fromarray(ball(2)), (4, 0))
        expected.alpha_composite(Image.fromarray(ball(frame)), (32, 0))
        drawn = Image.open(game.root / f"frame-{frame}.png").convert("RGBA")
        assert np.abs(np.asarray(drawn, int) - np.asarray(expected, int)).max() <= 2


def test_durations_loops_metadata_names_and_normals_are_loaded(game):
    report = json.loads((game.root / "report.json").read_text())
    assert report["ms"] == [100, 250] and report["loop"] is False
    assert report["borders"] == [1, 2, 3, 4] and report["pivot"] == [0.25, 1]
    assert ODD_NAMES[0] in report["names"]
    assert report["normal"] == "res://out/lit/page-0.normal.png"


def test_godot_keeps_our_import_setting_and_the_atlas_still_verifies(game):
    settings = (game.out / "units/page-0.png.import").read_text()
    assert "process/fix_alpha_border=false" in settings and "uid=" in settings
    game.run("verify", "--strict")

"""How frames are numbered, how names are spelled and changed, and what plays once."""
import json

import numpy as np
import pytest
from PIL import Image

from aseprite_project import ase
from project import BLUE, RED, contents, schema


def bake(project, names, *flags, status=0, **keys):
    for name in names:
        project.paint(f"art/hero/{name}.png", RED)
    project.rule("a", source="art/hero", **keys)
    if status == 0:
        schema("rule").validate(json.loads((project.root / "rules/a.json").read_text()))
    return project.run("bake", *flags, status=status).stderr


def animations(project):
    return {name: [frame["sprite"] for frame in frames] for name, frames in project.manifest("a")["animations"].items()}


@pytest.mark.parametrize("frames, name", [
    (["Walk (2)", "Walk (10)"], "Walk"), (["run_000@2x", "run_001@2x"], "run@2x"), (["0001", "0002"], "hero"),
    (["fx/Pop(1)@1.5x", "fx/Pop(2)@1.5x"], "fx/Pop@1.5x"),
    (["fx_-010", "fx_-002", "fx_000", "fx_001"], "fx"), (["fx_-002", "fx_-001"], "fx"), (["-001", "0000"], "hero"),
    (["fx-2", "fx-1", "fx0"], "fx"), (["Pop (-1)", "Pop (0)"], "Pop"), (["run--1", "run--2"], "run-")])
def test_ways_of_numbering(empty, frames, name):
    bake(empty, frames + ["smile 1)", "smile 2)", "box@2x", "box@3x"], "--strict")
    assert animations(empty) == {name: frames}


def test_frames_that_were_split_from_a_gif_keep_its_delays(empty):
    frames = ["frame_00_delay-0.1s", "frame_01_delay-0.07s", "frame_02_delay-0.01s"]
    bake(empty, frames, "--strict", frame_ms=40)
    wanted = [{"sprite": sprite, "ms": ms} for sprite, ms in zip(frames, [100, 70, 40])]
    assert empty.manifest("a")["animations"] == {"frame": wanted}


def test_a_group_whose_name_is_taken_or_shared_forms_none(empty):
    empty.write("art/hero/die.aseprite", ase.document((1, 1), [ase.layer("a")], []))
    assert bake(empty, ["die1", "die2", "run_1", "run_2", "run (1)", "run (2)"], "--strict") == ""
    assert animations(empty) == {"die": ["die/0", "die/1"]}
    notes = empty.run("check").stderr
    assert notes.count("is taken") == notes.count("so neither is") == 1


def test_a_checkout_that_stores_accents_apart_gives_the_same_bytes(empty):
    keys = {"settings": [{"match": "e\u0301_1", "pivot": [0, 1]}], "exclude": "\u00e9_3"}
    bake(empty, ["\u00e9_1", "\u00e9_2", "\u00e9_3", "f"], "--strict", **keys)
    composed = contents(empty.out)
    for file in (empty.root / "art/hero").glob("\u00e9*"):
        file.rename(file.with_name(file.name.replace("\u00e9", "e\u0301")))
    bake(empty, [], "--strict", **keys)
    assert contents(empty.out) == composed and animations(empty) == {"\u00e9": ["\u00e9_1", "\u00e9_2"]}


def test_renaming(empty):
    bake(empty, ["a/b/walk_1", "a/b/walk_2", "gift.still", "plain"], "--strict", variants={"dim": {"tint": "#808080"}},
         rename={"plain": "{{simple}}", "{name}.still": "{name}", "{path}": "{path}.png"},
         rename_animations={"{who}/{what}": "{what}-{who}"}, settings=[{"match": "a/b/walk", "repeat": 2}])
    manifest = empty.manifest("a")
    assert {"{simple}", "{simple}@dim", "gift", "gift@dim", "a/b/walk_1@dim.png"} < set(manifest["sprites"])
    assert animations(empty)["walk-a/b"] == ["a/b/walk_1.png", "a/b/walk_2.png"]
    assert manifest["repeats"] == {"walk-a/b": 2, "walk@dim-a/b": 2}


@pytest.mark.parametrize("keys, message", [
    ({"rename": {"{a}_{n}": "{a}"}}, 'the sprite "run" also comes from'),
    ({"rename_animations": {"{a}": "all"}}, 'would both be named "all"'),
    ({"rename": {"{name}": "{nmae}"}}, 'did you mean "name"'), ({"rename": {"{a": "b"}}, "no partner"),
    ({"rename": {"{a}{b}": "{a}"}}, "side by side"), ({"rename": {"run_1": ""}}, "with no name"),
    ({"rename": {"nobody": "x"}}, '"nobody" renames no sprite')])
def test_mistakes_in_renaming(empty, keys, message):
    assert message in bake(empty, ["run_1", "run_2", "fly_1", "fly_2"], "--strict", status=1, **keys)


def test_exclude_takes_frames_and_animations_but_a_pattern_for_files_only_files(empty):
    tags = ase.tags(("x", 0, 1, 0), ("y", 1, 2, 0))
    empty.write("art/hero/orc.aseprite", ase.document((1, 1), [ase.layer("a"), tags], [], [], []))
    bake(empty, ["3"], "--strict", exclude=["3", "orc/y", "orc/0"])
    assert set(empty.manifest("a")["sprites"]) == {"orc/1", "orc/3"} and animations(empty) == {"orc/x": ["orc/1"]}


def test_every_export_plays_an_animation_as_often_as_it_should(empty):
    tags = ase.tags(("die", 0, 1, ase.FORWARD), ("nod", 0, 1, ase.PING_PONG), ("run", 0, 1, ase.FORWARD), repeat=4)
    empty.write("art/hero/orc.aseprite", ase.document((1, 1), [ase.layer("a"), tags, ase.cel(0, [[BLUE]])], []))
    bake(empty, [], settings=[{"match": "orc/run", "repeat": 0}],
         export=["pixi", "phaser", "godot", "love", "cpp", "libgdx"])
    text = {name: content.decode(errors="replace") for name, content in contents(empty.out / "a").items()}
    schema("manifest").validate(empty.manifest("a"))
    assert empty.manifest("a")["repeats"] == json.loads(text["pixi.json"])["repeats"] == {"orc/die": 4, "orc/nod": 2}
    assert [one["repeat"] for one in json.loads(text["phaser-animations.json"])["anims"]] == [3, 1, -1]
    assert text["godot/animations.tres"].count('"loop": false') == 2
    assert text["godot/animations.tres"].count("SubResource") == 2 * (4 + 2 + 1)
    assert '{"orc/die", 4}' in text["atlas.lua"] and "frames.data() + 0, 2, 4}" in text["atlas.hpp"]
    assert text["a.atlas"].count("plays: 4") == 2


def test_endings_stay_in_names_and_are_passed_over_in_numbering(empty):
    patch = np.zeros((5, 5, 4), np.uint8)
    patch[0, 2] = patch[2, 2] = (0, 0, 0, 255)
    for name in ["tab_1.9", "tab_2.9"]:
        empty.save(f"art/hero/{name}.png", patch)
    for name in ["walk_10.JPG", "run_1.jpg"]:
        Image.new("RGB", (3, 3)).save(empty.root / "art/hero" / name)
    empty.write("art/hero/walk_2.psd", "8BPS")
    bake(empty, ["walk_2", "run_1", "run_2", "tab_1"], "--strict", endings=True, exclude="tab_1",
         settings=[{"match": "run_1.jpg", "pivot": [0, 1]}])
    sprites = empty.manifest("a")["sprites"]
    assert animations(empty) == {"walk": ["walk_2.png", "walk_10.JPG"], "tab": ["tab_1.9.png", "tab_2.9.png"]}
    assert [(sprites[name]["w"], "pivot" in sprites[name]) for name in ["run_1.png", "run_1.jpg"]] == [
        (8, False), (3, True)]
    assert "borders" in sprites["tab_1.9.png"] and "two endings" in empty.run("check").stderr


def test_endings_stand_before_the_parts_of_a_file(empty):
    empty.write("art/hero/die.aseprite", ase.document((1, 1), [ase.layer("a")], []))
    red, blue = (Image.new("RGBA", (2, 2), color) for color in [RED, BLUE])
    red.save(empty.root / "art/hero/die.gif", save_all=True, append_images=[blue])
    bake(empty, ["die", "die_n", "tiles"], "--strict", endings=True, maps={"normal": {"suffix": "_n"}},
         sheets=[{"match": "die.png", "columns": 2}, {"match": "tiles", "cell": 4, "tileset": True}])
    names = ["die.aseprite", "die.gif", "die.png"]
    assert animations(empty) == {name: [f"{name}/0", f"{name}/1"] for name in names}
    assert list(empty.manifest("a")["tilesets"]) == ["tiles"]


def test_a_variant_follows_the_ending(empty):
    bake(empty, ["logo"], "--strict", endings=True, variants={"blue": {"swap": {"#c82828": "#0000ff"}}})
    assert list(empty.manifest("a")["sprites"]) == ["logo.png", "logo.png@blue"]

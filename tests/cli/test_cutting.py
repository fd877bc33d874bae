"""Nine-patches, colour keys, and sheets that are cut by slices, layers or islands."""
import json

import numpy as np
import pytest
from PIL import Image

from aseprite_project import ase
from project import BLUE, GOLD, GREEN, RED, schema

BLACK, MAGENTA, CLEAR = (0, 0, 0, 255), (255, 0, 255, 255), (0, 0, 0, 0)
COLORS = {".": CLEAR, "#": BLACK, "r": RED, "g": GREEN, "b": BLUE, "m": MAGENTA}


def drawing(*rows):
    return np.array([[COLORS[letter] for letter in row] for row in rows], np.uint8)


def put(project, name, *rows):
    (project.root / "art").mkdir(exist_ok=True)
    Image.fromarray(drawing(*rows)).save(project.root / "art" / name)


def bake(project, *flags, **keys):
    project.rule("a", source="art", **keys)
    schema("rule").validate(json.loads((project.root / "rules/a.json").read_text()))
    errors = project.run("bake", *flags).stderr
    schema("manifest").validate(project.manifest("a"))
    return errors


@pytest.mark.parametrize("rows, borders, content", [
    (["..#.#.", ".rrrr.", "#rr.r#", ".rrrr#", ".##..."], [1, 1, 0, 1], [0, 1, 2, 0]),
    (["..#...", ".rrrr.", ".rr.r.", ".rrrr#", "......"], [1, 0, 2, 0], [1, 2, 2, 0]),
    (["......", "#rrrr.", ".rr.r.", ".rrrr.", "......"], [0, 0, 0, 2], None)])
def test_a_nine_patch_gives_borders_and_content(empty, rows, borders, content):
    put(empty, "ok.9.png", *rows)
    put(empty, "frame.9.png", "r#r", "rrr", "rrr")
    bake(empty, "--strict", nine_patches=False)
    assert set(empty.manifest("a")["sprites"]) == {"ok.9", "frame.9"}

    assert bake(empty, atlas={"scales": [1, 2]}) == ""
    sprite = empty.manifest("a")["sprites"]["ok"]
    assert (sprite["size"], sprite["borders"], sprite.get("content")) == ([4, 3], borders, content)
    assert empty.colors("a", "ok") == {RED, CLEAR} and "frame.9" in empty.manifest("a")["sprites"]
    assert empty.manifest("a/2x")["sprites"]["ok"].get("content") == (content and [2 * side for side in content])
    empty.run("pack", "art", "-o", "out/packed")
    assert empty.manifest("packed")["sprites"]["ok"]["borders"] == borders
    empty.run("pack", "art", "-o", "out/packed", "--no-nine-patches")
    assert "ok.9" in empty.manifest("packed")["sprites"]


def test_androids_red_marks_are_cut_away_and_a_ninth_frame_is_no_nine_patch(empty):
    marked = drawing("..#..", "#ggg.", ".....")
    for name in ["fx.8.png", "fx.9.png"]:
        empty.save(f"art/{name}", marked)
    marked[2, 1] = (255, 0, 0, 255)
    empty.save("art/panel.9.png", marked)
    bake(empty, "--strict")
    assert set(empty.manifest("a")["sprites"]) == {"fx.8", "fx.9", "panel"}
    assert empty.pixels("a", "panel") == [GREEN] * 3


def test_islands_touch_at_corners_and_hold_only_their_own_pixels(empty):
    put(empty, "s.png", "mmmmmmg", "rrrrrmm", "rmmmmmm", "rmbmmmm", "rmmmmmm", "mrmmmmm")
    bake(empty, "--strict", sheets=[{"match": "s", "by": "islands", "names": ["dot"]}],
         settings=[{"match": "s.png", "color_key": "#ff00ff"}])
    sprites = empty.manifest("a")["sprites"]
    assert {name: (empty.colors("a", name), sprite["size"]) for name, sprite in sprites.items()} == {
        "s/dot": ({GREEN}, [1, 1]), "s/1": ({RED, CLEAR}, [5, 5]), "s/2": ({BLUE}, [1, 1])}


def test_a_swap_to_a_translucent_colour_and_a_variant_that_does_nothing(empty):
    empty.paint("art/a.png", (*RED[:3], 128))
    bake(empty, variants={"ghost": {"swap": {"#c82828": "#10203080"}}, "typo": {"swap": {"#c82829": "#000000"}}})
    assert empty.colors("a", "a@ghost") == {(16, 32, 48, 64)}
    assert [note["message"] for note in empty.report("check", "--strict")["diagnostics"]] == [
        'the variant "typo" changes no pixel of any sprite']


def two_frames(*more):
    layers = [ase.layer("gear", kind=ase.GROUP), ase.layer("hat", level=1), ase.layer("body"),
              ase.layer("x", ase.HIDDEN)]
    return ase.document((4, 2), [*layers, ase.tags(("nod", 0, 1, ase.REVERSE)), *more, ase.cel(1, [[GOLD]]),
                                 ase.cel(2, drawing("rrgg"), at=(0, 1))], [ase.cel(2, drawing("bb.."), at=(0, 1))])


def test_an_aseprite_file_by_grid_by_layers_and_by_slices(empty):
    slices = [ase.slice_keys("left", (0, 0, 0, 2, 2, 1, 0, 1, 1, 2, 1), center=True, pivot=True),
              ase.slice_keys("late", (1, 1, 1, 9, 9))]
    for name in ["grid", "layers", "slices"]:
        empty.write(f"art/{name}.aseprite", two_frames(*slices))
    bake(empty, "--strict", sheets=[{"match": "grid", "cell": [2, 1], "names": ["top"]},
                                    {"match": "layers", "by": "layers"}, {"match": "slices", "by": "slices"}])
    manifest = empty.manifest("a")
    parts = ["grid/top", "grid/2", "grid/3", "layers/gear/hat", "layers/body", "slices/left"]
    assert set(manifest["sprites"]) == {f"{part}/{frame}" for part in parts for frame in "01"} | {"slices/late/1"}
    assert [frame["sprite"] for frame in manifest["animations"]["layers/body/nod"]] == [
        "layers/body/1", "layers/body/0"]
    assert [empty.colors("a", name) for name in ["grid/3/0", "grid/2/1", "layers/gear/hat/0", "slices/late/1"]] == [
        {GREEN}, {BLUE}, {GOLD, (0, 0, 0, 0)}, {BLUE}]
    left = manifest["sprites"]["slices/left/0"]
    assert (left["size"], left["borders"], left["pivot"]) == ([2, 2], [1, 0, 0, 1], [1, 0.5])


def test_a_grid_cuts_every_file_that_its_pattern_matches(empty):
    put(empty, "a.png", "rg")
    empty.write("art/b.aseprite", ase.document((2, 1), [ase.layer("a"), ase.cel(0, drawing("gb"))]))
    bake(empty, "--strict", sheets=[{"match": "*", "cell": 1}])
    assert [empty.pixels("a", name) for name in ["a/0", "a/1", "b/0", "b/1"]] == [[RED], [GREEN], [GREEN], [BLUE]]

"""Boxes and points, and variants that are left to the game."""
import json

import numpy as np
import pytest
from PIL import Image

from aseprite_project import ase, bake
from project import BLUE, RED, REPOSITORY, schema

MARKS = {"match": "gem", "boxes": {"hit": [2, 3, 4, 2]}, "points": {"hand": [7, 1]}}
DOT = [[RED]]


def marks(project, atlas):
    schema("manifest").validate(project.manifest(atlas))
    return {name: sprite.get("boxes", {}) | sprite.get("points", {})
            for name, sprite in project.manifest(atlas)["sprites"].items()}


@pytest.fixture
def gem(empty):
    empty.save("art/gem.png", np.pad(np.full((4, 6, 4), RED, np.uint8), [(2, 2), (1, 3), (0, 0)]))
    return empty


def test_they_follow_scales_crops_outlines_and_variants(gem):
    gem.rule("a", source="art", atlas={"scales": [1, 0.5]}, variants={"lit": {"outline": {"width": 2}}},
             settings=[MARKS | {"boxes": {"hit": [0, 0, 1, 1], "all": [0, 0, 10, 8]}}, MARKS])
    gem.rule("b", source="art", atlas={"trim": "crop"}, settings=[MARKS])
    gem.run("bake", "--strict")
    assert marks(gem, "a") == {"gem": {"all": [0, 0, 10, 8], "hit": [2, 3, 4, 2], "hand": [7, 1]},
                               "gem@lit": {"all": [2, 2, 10, 8], "hit": [4, 5, 4, 2], "hand": [9, 3]}}
    assert marks(gem, "a/0.5x")["gem"] == {"all": [0, 0, 5, 4], "hit": [1, 2, 2, 1], "hand": [4, 1]}
    assert marks(gem, "b")["gem"] == {"hit": [1, 1, 4, 2], "hand": [6, -1]}


def test_a_mirrored_direction_has_them_mirrored(empty):
    settings = [{"match": "ada/east", "points": {"hand": [40, 30]}},
                {"match": "ada/**", "boxes": {"hit": [1, 2, 3, 4]}},
                {"match": "ada/west/2", "points": {"hand": [5, 5]}}]
    empty.rule("a", "characters", source=str(REPOSITORY / "art_src/characters"), looks={"ada": {"body": "scout"}},
               settings=settings)
    empty.run("bake", "--strict")
    found = marks(empty, "a")
    assert found["ada/east/1"] == {"hand": [40, 30], "hit": [1, 2, 3, 4]}
    assert found["ada/west/1"] == {"hand": [24, 30], "hit": [60, 2, 3, 4]}
    assert found["ada/west/2"]["hand"] == [5, 5]


def two_frames(*chunks, second=()):
    body = np.full((6, 8, 4), BLUE)
    return ase.document((8, 6), [ase.layer("body"), *chunks, ase.cel(0, body)], [ase.cel(0, body[1:]), *second])


def test_slices_give_boxes_and_a_hand_is_not_the_anchor(empty):
    slices = [ase.slice_keys("hit", (0, 1, 2, 3, 4), (1, 0, 0, 0, 0)),
              ase.slice_keys("hand", (0, 5, 1, 2, 2, 1, 1), pivot=True),
              ase.slice_keys("foot", (1, 3, 5, 1, 1, 0, 1), pivot=True)]
    bake(empty, two_frames(*slices))
    assert "several slices have a pivot" in empty.run("check").stderr
    first, second = empty.manifest("all")["sprites"].values()
    assert first["boxes"] == {"hand": [5, 1, 2, 2], "hit": [1, 2, 3, 4]} and first["points"] == {"hand": [6, 2]}
    assert list(second["boxes"]) == ["foot", "hand"] and "pivot" not in first and "pivot" not in second
    bake(empty, two_frames(*slices), sheets=[{"match": "a.aseprite", "by": "slices"}])
    assert not any(marks(empty, "all").values())


def test_marker_layers_are_not_drawn_and_give_boxes_and_points(empty):
    file = two_frames(ase.layer("hit", ase.HIDDEN), ase.layer("hand"), ase.cel(1, np.full((2, 3, 4), RED), (1, 2)),
                      ase.cel(2, DOT, (6, 1)), second=[ase.cel(2, DOT, (5, 4))])
    bake(empty, file, "--strict", layers={"markers": ["hit", "hand"]})
    assert marks(empty, "all") == {"a/0": {"hit": [1, 2, 3, 2], "hand": [6, 1]}, "a/1": {"hand": [5, 4]}}
    assert empty.colors("all", "a/0") == {BLUE}
    bake(empty, file, "--strict", layers={"markers": "h*"}, sheets=[{"match": "a.aseprite", "cell": [4, 6]}])
    assert list(marks(empty, "all").values()) == [{"hit": [1, 2, 3, 2]}, {}, {"hand": [2, 1]}, {"hand": [1, 4]}]


def test_a_grid_of_one_frame_keeps_its_animations_and_gets_boxes(empty):
    file = ase.document((8, 6), [ase.layer("body"), ase.slice_keys("hit", (0, 5, 2, 2, 3)),
                                 ase.cel(0, np.full((6, 8, 4), BLUE))])
    bake(empty, file, "--strict", sheets=[{"match": "a", "columns": 2, "animations": {"turn": [1, 0]}}])
    assert marks(empty, "all") == {"a/0": {}, "a/1": {"hit": [1, 2, 2, 3]}}
    assert list(empty.manifest("all")["animations"]) == ["a/turn"]
    bake(empty, file, "--strict", sheets=[{"match": "a", "columns": 2, "tileset": True}])
    assert list(empty.manifest("all")["tilesets"]) == ["a"]


def test_names_are_counted_against_the_cells_of_one_frame(empty):
    empty.write("art/a.aseprite", two_frames())
    empty.rule("all", source="art", sheets=[{"match": "a", "columns": 2, "names": ["x", "y", "z"]}])
    assert "3 names for the 2 cells" in empty.run("bake", status=1).stderr


def test_they_reach_the_exports(gem):
    gem.write("t.mustache", "{{#sprites}}{{#boxes}}{{name}} {{x}} {{h}}{{/boxes}},{{#points}}{{name}} {{y}}{{/points}}"
                            "{{/sprites}}")
    template = {"format": "template", "template": "t.mustache", "file": "a.txt", "escape": "none"}
    exports = [template, "pixi", "libgdx", "godot4", "css", {"format": "aseprite", "file": "ase.json"}]
    gem.rule("a", source="art", settings=[MARKS], export=exports)
    gem.run("bake", "--strict")
    assert "the css export leaves out boxes and points" in gem.run("check").stderr

    def text(name):
        return (gem.out / "a" / name).read_text()

    assert text("a.txt") == "hit 2 2,hand 1"
    assert json.loads(text("pixi.json"))["frames"]["gem"]["boxes"] == MARKS["boxes"]
    assert "  box_hit: 2, 3, 4, 2\n  point_hand: 7, 7\n" in text("a.atlas")
    assert 'metadata/points = { "hand": Vector2(7, 1) }' in text("godot4/sprites/gem.tres")
    hand, hit = (one["keys"][0] for one in json.loads(text("ase.json"))["meta"]["slices"])
    assert hit["bounds"] == {"x": 2, "y": 3, "w": 4, "h": 2} and hand["pivot"] == {"x": 0, "y": 0}


VARIANTS = {"red": {"swap": {"#c82828": "#ff000080"}}, "dim": {"swap": {"#010203": "#040506"}, "tint": "#808080"}}


def test_variants_that_are_not_baked_are_tables_and_a_lookup_image(gem):
    gem.rule("a", source="art", variants=VARIANTS, bake_variants=False, atlas={"scales": [1, 2]})
    gem.run("bake", "--strict")
    for folder in "a", "a/2x":
        assert list(marks(gem, folder)) == ["gem"]
        variants = gem.manifest(folder)["variants"]
        assert variants["red"] == {"swap": {"#c82828": "#ff000080"}, "tint": "#ffffff", "lookup": "variants.png",
                                   "row": 1}
        lookup = np.asarray(Image.open(gem.out / folder / "variants.png").convert("RGBA")).tolist()
        assert lookup == [[[1, 2, 3, 255], list(RED)], [[1, 2, 3, 255], [255, 0, 0, 128]], [[4, 5, 6, 255], list(RED)]]


@pytest.mark.parametrize("export, language, files", [
    ("godot4", True, ["spritebake_look.gd", "spritebake_recolor.gdshader"]), ("unity", True, ["SpritebakeLook.cs"]),
    ("cpp", True, ["spritebake_look.hpp"]), ("json-hash", "javascript", ["spritebake_look.js"]),
])
def test_an_export_copies_its_composer(gem, export, language, files):
    gem.rule("a", source="art", variants=VARIANTS, bake_variants=False, atlas={"scales": [1, 2]},
             export={"format": export, "composer": language})
    schema("rule").validate(json.loads((gem.root / "rules/a.json").read_text()))
    gem.run("bake", "--strict")
    for name in files:
        assert (gem.out / "a" / name).read_bytes() == (REPOSITORY / "pipeline/runtime" / name).read_bytes()
        assert not (gem.out / "a/2x" / name).exists()


UNBAKED = {"variants": VARIANTS, "bake_variants": False}


@pytest.mark.parametrize("keys, message", [
    ({"settings": [{"match": "gem", "boxes": {"hit": [1, 2]}}]}, "a box is a list of four numbers"),
    ({"settings": [{"match": "gem", "points": {"": [1, 2]}}]}, "this needs a name"),
    ({"variants": {"lit": {"outline": {}}}, "bake_variants": False}, "which only a bake can draw"),
    (UNBAKED | {"atlas": {"image": "bc7"}}, "a lossy page has changed"),
    (UNBAKED | {"atlas": {"scales": [1, 0.5]}}, "scaling by 0.5 has mixed"),
    ({"export": {"format": "cpp", "composer": True}}, "no looks to compose"),
    (UNBAKED | {"export": {"format": "love", "composer": True}}, "has no composer of its own"),
], ids=str)
def test_a_mistake_is_named(gem, keys, message):
    gem.rule("a", source="art", **keys)
    assert message in gem.run("bake", status=1).stderr

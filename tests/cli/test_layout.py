"""Which page a sprite lies on, what pages are called, and what trimming keeps."""
import json

import numpy as np
import pytest
from PIL import Image

from project import BLUE, RED, noise, schema


def bake(project, atlas, **keys):
    project.rule("a", source="art", atlas=atlas, **keys)
    schema("rule").validate(json.loads((project.root / "rules/a.json").read_text()))
    project.run("bake")
    project.run("verify")
    schema("manifest").validate(project.manifest("a"))
    return project.manifest("a")


def refusal(project, atlas, **keys):
    project.rule("a", source="art", atlas=atlas, **keys)
    return project.run("bake", status=1).stderr


def pages_of(manifest, prefix):
    return {entry["page"] for name, entry in manifest["sprites"].items() if name.startswith(prefix)}


@pytest.fixture
def herd(empty):
    """Six folders of two animations, whose frames differ in height so that the tightest packing parts them."""
    for animal in range(6):
        for number in range(8):
            name = f"art/{animal}/{'walk' if number < 4 else 'run'}_{number}.png"
            empty.save(name, noise((12, 6 + 3 * (number % 4)), 8 * animal + number))
    return empty


ANIMATIONS = [f"{animal}/{move}" for animal in range(6) for move in ["walk", "run"]]


def test_animations_stay_on_one_page_unless_the_rule_says_otherwise(herd):
    assert any(len(pages_of(bake(herd, {"max_size": 52, "together": "none"}), name)) > 1 for name in ANIMATIONS)
    manifest = bake(herd, {"max_size": 52})
    assert all(len(pages_of(manifest, name)) == 1 for name in ANIMATIONS)
    manifest = bake(herd, {"max_size": 52, "together": "folders"})
    assert all(len(pages_of(manifest, f"{animal}/")) == 1 for animal in range(6))


def test_a_lock_wins_over_together_and_new_animations_are_whole(herd):
    tight = bake(herd, {"max_size": 52, "together": "none"})["sprites"]
    herd.run("pin", "a")
    for number in range(5):
        herd.save(f"art/new_{number}.png", noise((9, 9), 100 + number))
    manifest = bake(herd, {"max_size": 52})
    assert {name: manifest["sprites"][name] for name in tight} == tight
    assert len(pages_of(manifest, "new")) == 1


def test_max_pages_wins_over_the_default_but_not_over_the_key(empty):
    for number in range(9):
        empty.save(f"art/{'abc'[number // 3]}_{number}.png", noise((10, 10), number))
    shape = {"max_size": [50, 10], "padding": 0, "max_pages": 2}
    assert len(bake(empty, shape)["pages"]) == 2
    assert "needs 3 pages" in refusal(empty, shape | {"together": "animations"})


def test_a_shared_frame_is_stored_twice_and_a_lock_keeps_both(empty):
    for move, seeds in {"a": [0, 1, 2], "b": [0, 3, 4]}.items():
        for number, seed in enumerate(seeds):
            empty.save(f"art/{move}_{number}.png", noise((10, 10), seed))
    manifest = bake(empty, {"max_size": 21})
    assert [pages_of(manifest, move) for move in "ab"] == [{0}, {1}]
    empty.run("pin", "a")
    assert bake(empty, {"max_size": 21}) == manifest


def test_pixi_lists_each_animation_in_the_sheet_of_its_frames(herd):
    for animal in range(6):
        herd.paint(f"art/{animal}/walk_9.png", (0, 0, 0, 0))
    manifest = bake(herd, {"max_size": 52}, export=["pixi"])
    sheets = [json.loads((herd.out / "a" / (f"pixi-{page}.json" if page else "pixi.json")).read_text())
              for page in range(len(manifest["pages"]))]
    assert set(sheets[0]["animations"]) == set(ANIMATIONS)
    for name in ANIMATIONS:
        sheet = sheets[manifest["sprites"][manifest["animations"][name][0]["sprite"]]["page"]]
        assert set(sheet["animations"][name]) <= set(sheet["frames"])


def test_a_sprite_that_fits_only_on_its_side_is_turned(empty):
    empty.save("art/pole.png", noise((4, 30), 1))
    assert "4x30, and a page at most 32x8" in refusal(empty, {"max_size": [32, 8]})
    assert bake(empty, {"max_size": [32, 8], "rotate": True})["sprites"]["pole"]["rotated"]


def test_an_oversize_sprite_gets_its_own_page_and_keeps_it_under_a_lock(empty):
    empty.save("art/sky.png", noise((90, 5), 1))
    empty.paint("art/box.png", RED)
    assert '"oversize": "own_page"' in refusal(empty, {"max_size": 32})
    settings = {"max_size": 32, "oversize": "own_page", "border": 1}
    before = bake(empty, settings)
    assert [(page["w"], page["h"]) for page in before["pages"]] == [(10, 10), (92, 7)]
    empty.run("pin", "a")
    empty.paint("art/wall.png", BLUE, (30, 30))
    after = bake(empty, settings)
    assert after["pages"][:2] == before["pages"] and after["sprites"]["wall"]["page"] == 2


def test_the_threshold_cuts_faint_borders_and_keeps_what_is_inside(empty):
    pixels = np.full((9, 9, 4), (9, 9, 9, 3), np.uint8)
    pixels[2, 3, 3] = pixels[5, 6, 3] = 4
    empty.save("art/dust.png", pixels)
    empty.paint("art/haze.png", (9, 9, 9, 3))
    sprites = bake(empty, {"trim_threshold": 3})["sprites"]
    assert (sprites["dust"]["offset"], sprites["haze"]["w"]) == ([3, 2], 0)
    assert np.array_equal(empty.stored("a", "dust"), pixels[2:6, 3:7])
    bake(empty, {"trim_threshold": 3, "trim": False})
    assert np.array_equal(empty.stored("a", "dust"), pixels)


@pytest.mark.parametrize("image", ["png", "webp"])
def test_colour_under_alpha_0_can_be_kept(empty, image):
    pixels = noise((8, 4), 1)
    pixels[1:3, :, 3] = pixels[:, 0, 3] = 0
    empty.save("art/data.png", pixels)
    empty.save("art/sheet.png", pixels)
    keep = {"clear_pixels": "keep", "image": image}
    bake(empty, keep | {"trim": False}, sheets=[{"match": "sheet", "cell": 4}])
    assert np.array_equal(empty.stored("a", "data"), pixels)
    assert np.array_equal(empty.stored("a", "sheet/0"), pixels[:, :4])
    bake(empty, keep)
    assert np.array_equal(empty.stored("a", "data"), pixels[:, 1:])


def test_pages_are_named_by_their_digest_and_a_repaint_moves_nothing(empty):
    empty.paint("art/box.png", RED)
    settings = {"page_name": "{atlas}-{page}.{hash}", "scales": [1, 0.5]}
    bake(empty, settings, export=["phaser"])
    (empty.out / "a").rename(empty.root / "old")
    for color in [RED, BLUE]:
        empty.paint("art/box.png", color)
        manifest = bake(empty, settings, export=["phaser"])
        file = manifest["pages"][0]["file"]
        assert file == f"a-0.{manifest['files'][file]['xxh128'][:16]}.png"
        assert file in (empty.out / "a/phaser.json").read_text()
        assert len(list((empty.out / "a").rglob("*.png"))) == 2
    changes = empty.run("diff", "old", "out/a", status=None).stdout
    assert "1 repainted, 0 moved" in changes
    with Image.open(empty.out / "a" / file) as page:
        assert page.convert("RGBA").getpixel((0, 0)) == BLUE


@pytest.mark.parametrize("atlas, words", [
    ({"page_name": "../up{page}"}, "cannot be a file's name"),
    ({"page_name": "{number}"}, "{atlas}, {page}, {hash} or {suffix}"),
    ({"page_name": "a}"}, "{atlas}, {page}, {hash} or {suffix}"),
    ({"page_name": "one", "max_size": 8}, "put {page} in it"),
    ({"max_size": [1, 2, 3]}, "one number or two"),
    ({"max_size": 8, "border": 4}, "leaves no room"),
    ({"clear_pixels": "keep", "bleed": True}, "would overwrite"),
    ({"rotate": "counterclockwise"}, "anticlockwise"),
], ids=str)
def test_a_mistake_is_named(empty, atlas, words):
    empty.paint("art/a.png", RED)
    empty.paint("art/b.png", BLUE)
    assert words in refusal(empty, atlas)


def test_pack_has_flags_for_the_layout(herd):
    herd.run("pack", "art", "-o", "out/a", "--max-size", "64,48", "--rotate", "--anticlockwise", "--border", "2",
             "--page-name", "herd{page}", "--together", "folders")
    manifest = herd.manifest("a")
    assert manifest["rotation"] == "anticlockwise" and manifest["pages"][1]["file"] == "herd1.png"
    assert all(page["h"] <= 48 for page in manifest["pages"])

"""What the exports pixi, phaser and libgdx refuse, and their options. tests/engines draws them in the real engines."""
import itertools
import json

import numpy as np
import pytest
from PIL import Image

from project import BLUE, GREEN, RED, contents

FILES = {"pixi": ["pixi.json"], "phaser": ["phaser.json", "phaser-animations.json"], "libgdx": ["units.atlas"]}


def export(project, entry, **atlas):
    project.rule("units", source="art_src/units", atlas=atlas, export=[entry])


def refusal(project):
    """The one error of a bake, which `check` must find too, and which must leave the earlier output alone."""
    before = contents(project.out)
    [error] = project.report("bake", status=1)["diagnostics"]
    assert project.report("check", status=1)["diagnostics"] == [error]
    assert contents(project.out) == before
    assert error["file"] == "rules/units.json" and error["line"] == 1
    return error["message"]


@pytest.mark.parametrize("name", FILES)
def test_an_export_is_listed_verified_and_removed(project, name):
    export(project, name)
    project.run("bake")
    assert sorted(project.manifest("units")["files"]) == sorted(["page-0.png", *FILES[name]])
    project.run("verify")
    project.rule("units", source="art_src/units")
    project.run("bake")
    assert sorted(contents(project.out / "units")) == ["manifest.json", "page-0.png", "provenance.json"]


@pytest.mark.parametrize("name, atlas, words", [
    ("phaser", {"rotate": True}, "Phaser cannot draw rotated"),
    ("phaser", {"premultiply": True}, "Phaser cannot load premultiplied"),
    ("libgdx", {"rotate": True}, "libGDX cannot draw rotated"),
    ("libgdx", {"image": "webp"}, "libGDX cannot load WebP"),
])
def test_an_option_that_the_engine_cannot_honour_is_refused(baked, name, atlas, words):
    export(baked, name, **atlas)
    assert words in refusal(baked)


@pytest.mark.parametrize("name, sprites, words", [
    ("pixi", ["__proto__"], 'sprite "__proto__"'),
    ("pixi", ["__proto___1", "__proto___2"], 'animation "__proto__"'),
    ("phaser", ["__BASE"], 'sprite "__BASE"'),
    ("phaser", ["__proto__"], 'sprite "__proto__"'),
    ("phaser", ["hasOwnProperty"], 'sprite "hasOwnProperty"'),
    ("libgdx", ["size: 1"], "has a colon"),
    ("libgdx", ["two\nlines"], "has a line break"),
    ("libgdx", [" lead"], "starts or ends with a space"),
    ("libgdx", ["trail "], "starts or ends with a space"),
    ("libgdx", ["walk"], 'cannot tell the animation "walk" from the sprite'),
])
def test_a_name_that_the_engine_cannot_hold_is_refused(baked, name, sprites, words):
    for sprite in sprites:
        baked.paint(f"art_src/units/{sprite}.png", RED)
    export(baked, name)
    assert words in refusal(baked)


def test_libgdx_reports_every_bad_name_in_one_run(baked):
    for sprite in ["walk", "run", "run_1", "run_2", "a:b", "c:d", " lead"]:
        baked.paint(f"art_src/units/{sprite}.png", RED)
    export(baked, "libgdx")
    said = refusal(baked)
    assert all(f'"{name}"' in said for name in ["walk", "run", "a:b", "c:d", " lead"])


def libgdx_regions(folder):
    """Each region's fields as lists of numbers, with its name and its page's file."""
    regions = []
    for block in (folder / "units.atlas").read_text().split("\n\n"):
        page, *lines = block.splitlines()
        for line in itertools.dropwhile(lambda line: line.startswith(" "), lines):
            key, colon, numbers = line.strip().partition(":")
            if colon:
                regions[-1][key] = json.loads(f"[{numbers}]")
            else:
                regions.append({"name": key, "page": page})
    return regions


@pytest.mark.parametrize("blanks", [[2], [1, 2, 3]], ids=["one", "all"])
@pytest.mark.parametrize("atlas", [{"padding": 0, "max_size": 16, "max_pages": 1}, {"extrude": 2, "bleed": True}],
                         ids=["full page", "extruded"])
def test_a_blank_sprite_is_a_clear_pixel_in_libgdx(project, blanks, atlas):
    for number, color in enumerate([RED, GREEN, BLUE], start=1):
        project.paint(f"art_src/units/walk_{number}.png", (0, 0, 0, 0) if number in blanks else color, (8, 16))
    project.rule("units", source="art_src/units", atlas=atlas)
    project.run("pin", "units")
    project.run("bake")
    before = project.manifest("units")
    export(project, "libgdx", **atlas)
    project.run("bake")
    project.run("verify", "--strict")
    assert all(project.manifest("units")[key] == before[key] for key in ["sprites", "pages"])

    regions = [region for region in libgdx_regions(project.out / "units")
               if region["name"] == "walk_2" or region.get("index") == [1]]
    assert [region["name"] for region in regions] == ["walk_2", "walk"]
    for region in regions:
        x, y, *size = region["bounds"]
        assert (size, region["offsets"]) == ([1, 1], [0, 15, 8, 16])
        with Image.open(project.out / "units" / region["page"]) as page:
            assert page.convert("RGBA").getpixel((x, y)) == (0, 0, 0, 0)


def test_libgdx_refuses_an_atlas_with_no_sprite(project):
    for file in (project.root / "art_src/units").iterdir():
        file.unlink()
    export(project, "libgdx")
    assert "has no page" in project.run("bake", status=1).stderr


@pytest.mark.parametrize("name", ["pixi", "phaser"])
def test_an_atlas_with_no_page_is_refused(baked, name):
    for number in [1, 2, 3]:
        baked.paint(f"art_src/units/walk_{number}.png", (0, 0, 0, 0))
    export(baked, name)
    assert "has no page" in refusal(baked)


def test_libgdx_takes_a_filter_and_a_suffix(project):
    project.paint("art_src/units/walk.png", BLUE)
    export(project, {"format": "libgdx", "filter": "linear", "animation_suffix": "_frames"})
    project.run("bake")
    lines = (project.out / "units/units.atlas").read_text().splitlines()
    assert "  filter: Linear, Linear" in lines
    assert (lines.count("walk"), lines.count("walk_frames")) == (1, 3)


def test_a_mistyped_filter_suggests_the_nearest(project):
    export(project, {"format": "libgdx", "filter": "liner"})
    assert 'did you mean "linear"?' in project.run("bake", status=1).stderr


def test_a_name_stays_text_in_json(project):
    name = 'a "b"\n\\: </script>'
    project.paint(f"art_src/units/{name}.png", RED)
    project.rule("units", source="art_src/units", export=["pixi", "phaser"])
    project.run("bake")
    assert name in json.loads((project.out / "units/pixi.json").read_text())["frames"]
    [texture] = json.loads((project.out / "units/phaser.json").read_text())["textures"]
    assert name in [frame["filename"] for frame in texture["frames"]]


def rings(project, count):
    """White squares of unlike sizes, each with a clear pixel at 1,1."""
    for number in range(count):
        pixels = np.full((5 + number, 5, 4), 255, np.uint8)
        pixels[1, 1] = 0
        project.save(f"art_src/units/{'abcdefgh'[number]}.png", pixels)


@pytest.mark.parametrize("entry, atlas, is_bled", [
    ("love", {}, True), ("cpp", {}, True),
    ("love", {"bleed": False}, False), ("love", {"premultiply": True}, False),
    ("love", {"clear_pixels": "keep"}, False), ("libgdx", {}, False), ("pixi", {}, False),
    ({"format": "libgdx", "filter": ["Nearest", "Linear"]}, {}, True),
    ({"format": "libgdx", "folders": {"ui": {"filter": "MipMap"}}}, {}, True),
    ({"format": "libgdx", "filter": "linear", "pixel_format": "RGB565"}, {}, False)], ids=str)
def test_bleed_is_the_default_where_the_engine_would_show_a_fringe(empty, entry, atlas, is_bled):
    rings(empty, 1)
    export(empty, entry, **atlas)
    empty.run("bake", "--strict")
    assert list(empty.stored("units", "a")[1, 1]) == [255 * is_bled] * 3 + [0]


def test_the_default_of_bleed_moves_no_pinned_sprite(empty):
    rings(empty, 8)
    export(empty, "love", bleed=False)
    empty.run("pin", "units")
    empty.run("bake")
    pinned = empty.manifest("units")["sprites"]
    export(empty, "love")
    empty.run("bake", "--strict")
    assert empty.manifest("units")["sprites"] == pinned
    page = np.asarray(Image.open(empty.out / "units/page-0.png").convert("RGBA"))
    for name, sprite in pinned.items():
        x, y, w, h = (sprite[key] for key in "xywh")
        assert (page[max(y - 1, 0):y + h + 1, max(x - 1, 0):x + w + 1, :3] == 255).all()
        assert (empty.stored("units", name)[..., 3] == 0).sum() == 1
    empty.run("pin", "units", "--repack")
    empty.run("bake")
    assert empty.manifest("units")["sprites"] != pinned

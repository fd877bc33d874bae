"""Each export with each page format, with and without `premultiply` and mipmaps, is refused or else drawn rightly.

Engines enlarge the sprites with a linear filter, under which a fringe shows. Each is started once, for all its pairs.
"""
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from blocks import decode, premultiplied
from browser import screenshot
from pairs import (BLOCKS, CELL, COLORS, IMAGES, ZOOM, assert_drawn_rightly, assert_sheet_is_right, bake_pairs,
                   filtered, job)
from test_cpp import compile_and_run
from test_godot import godot, import_pages
from test_love import draw

HERE = Path(__file__).parent


def check_in_browser(browser, project, engine, pairs):
    drawn, _ = browser.run(project.out, (HERE / "web" / f"{engine}_pairs.js").read_text(), job(pairs))
    assert_sheet_is_right(pairs, premultiplied(drawn.convert("RGBA")))


def check_pages(project, pairs):
    """Does what a graphics card would with the pages, for an engine that does not run here."""
    pages = [decode(project.out / pair.name / project.manifest(pair.name)["pages"][0]["file"]) for pair in pairs]

    def sprite_of(row, column):
        sprite = project.manifest(pairs[row].name)["sprites"][list(COLORS)[column]]
        return filtered(pages[row], pairs[row].premultiply, sprite["x"], sprite["y"])
    assert_drawn_rightly(pairs, sprite_of)


def names(pairs):
    return {pair.name for pair in pairs}


def test_pixi(browser, empty):
    pairs = bake_pairs(empty, "pixi")
    assert names(pairs) == {*IMAGES, "png_premultiplied", "webp_premultiplied"} - {
        "astc6", "astc6_mipmaps", "astc8_mipmaps"}
    check_in_browser(browser, empty, "pixi", pairs)


def test_phaser(browser, empty):
    pairs = bake_pairs(empty, "phaser")
    assert names(pairs) == {"png", "webp", "lossy"}
    # The refusals' remedies work.
    flipped = {name: {**image, "flip": True} for name, image in IMAGES.items() if name.split("_")[0] in BLOCKS}
    pairs += bake_pairs(empty, "phaser", {f"flipped_{name}": image for name, image in flipped.items()})
    grown = {f"grown_{name}": image for name, image in flipped.items() if "mipmaps" in image}
    pairs += bake_pairs(empty, "phaser", grown, power_of_two=True)
    assert len(pairs) == 3 + 4 + 3
    check_in_browser(browser, empty, "phaser", pairs)


def test_libgdx(browser, empty):
    pairs = bake_pairs(empty, {"format": "libgdx", "filter": "linear"})
    assert len(pairs) == 2 * 9
    # Spine's runtime for the web loads only images. libGDX hands a KTX page to the graphics card as it is.
    check_in_browser(browser, empty, "libgdx", [pair for pair in pairs if not pair.has_blocks])
    check_pages(empty, pairs)


def test_love(empty):
    pairs = bake_pairs(empty, "love")
    assert len(pairs) == 2 * 11
    code = 'love.graphics.setDefaultFilter("linear")\n' + "\n".join(
        f'require("out.{pair.name}.atlas").load("out/{pair.name}")'
        f':draw("{sprite}", {CELL * column}, {CELL * row}, 0, {ZOOM});'
        for row, pair in enumerate(pairs) for column, sprite in enumerate(COLORS))
    [sheet] = draw(empty, "", [((CELL * len(COLORS), CELL * len(pairs)), code)], mode="RGBa")
    assert_sheet_is_right(pairs, sheet)


def test_css(empty):
    pairs = bake_pairs(empty, "css")
    assert names(pairs) == {"png", "webp", "lossy"}
    frames = ""
    for row, pair in enumerate(pairs):
        head = f'<!doctype html><link rel="stylesheet" href="{pair.name}.css">'
        empty.write(f"out/{pair.name}/index.html", head + "".join(
            f'<i class="{sprite}" style="position: absolute; left: {CELL * column}px; top: 0; scale: {ZOOM}; '
            'transform-origin: 0 0"></i>' for column, sprite in enumerate(COLORS)))
        style = f"position: absolute; left: 0; top: {CELL * row}px; border: 0"
        frames += f'<iframe src="{pair.name}/index.html" style="{style}"></iframe>'
    empty.write("out/index.html", "<!doctype html>" + frames)
    assert_sheet_is_right(pairs, premultiplied(screenshot(empty.out / "index.html")))


@pytest.mark.parametrize("premultiply", [False, True])
def test_godot(empty, premultiply):
    """Godot 3 has no screen here, but its importer changes the pixels, so we filter those that it imported."""
    pairs = bake_pairs(empty, "godot")
    assert names(pairs) == {"png", "webp", "lossy", "png_premultiplied", "webp_premultiplied"}
    pairs = [pair for pair in pairs if pair.premultiply == premultiply]
    empty.write("art/.gdignore", "")
    import_pages(empty)
    empty.write("job.json", json.dumps(job(pairs)))
    shutil.copy(HERE / "godot_pairs.gd", empty.root)
    godot(empty, "--script", "godot_pairs.gd")
    corners = json.loads((empty.root / "corners.json").read_text())
    pages = [np.asarray(Image.open(empty.root / f"{pair.name}.png").convert("RGBA")) for pair in pairs]
    assert_drawn_rightly(
        pairs, lambda row, column: filtered(pages[row], pairs[row].premultiply, *corners[pairs[row].name][column]))


def test_cpp(empty):
    pairs = bake_pairs(empty, "cpp")
    assert len(pairs) == 2 * len(IMAGES) - 1
    lines = compile_and_run(empty, "\n".join([
        "#include <cstdio>", *(f'#include "{pair.name}/atlas.hpp"' for pair in pairs), "int main() {",
        *(f"{{ using namespace atlas_{pair.name}; for (const auto& s : sprites) "
          r'std::printf("%s %d %d %d\n", pages[s.page].file, premultiplied, s.x, s.y); }' for pair in pairs), "}"]))

    def sprite_of(row, column):
        file, *numbers = lines.splitlines()[row * len(COLORS) + column].split()
        return filtered(decode(empty.out / pairs[row].name / file), *map(int, numbers))
    assert_drawn_rightly(pairs, sprite_of)


@pytest.mark.parametrize("export", [
    "json-hash", "json-array", {"format": "template", "template": "t", "file": "t.json"}], ids=str)
def test_a_format_for_any_engine_takes_every_pair(empty, export):
    empty.write("t", "{{atlas}}")
    assert len(bake_pairs(empty, export)) == 2 * len(IMAGES) - 1


@pytest.mark.parametrize("export, accepted", [
    ("cocos2d", {"png", "webp", "lossy"}), ("starling", {"png"}), ("unity", {"png"})])
def test_an_engine_that_was_only_read_gets_straight_images(empty, export, accepted):
    assert names(bake_pairs(empty, export)) == accepted

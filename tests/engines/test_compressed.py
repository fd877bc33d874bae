"""PixiJS, Phaser and LÖVE draw a sprite from compressed pages."""
import re
from pathlib import Path

import numpy
import pytest

from awkward import ATLAS, snippet
from blocks import painting, premultiplied, psnr
from test_love import LOAD, draw

GEM = painting((40, 40), 1)


def bake(project, export, image, **atlas):
    project.save("art_src/walk_1.png", GEM)
    project.save("art_src/walk_2.png", painting((40, 40), 2))
    project.rule(ATLAS, source="art_src", atlas={"image": image, "max_size": 64, **atlas}, export=[export])
    project.run("bake", "--strict")


def assert_shows_the_gem(drawn, x, y):
    pixels = premultiplied(drawn.convert("RGBA").crop((x, y, x + 40, y + 40)))
    assert psnr(pixels, premultiplied(GEM)) > 27
    assert numpy.mean(pixels[GEM[..., 3] == 0]) < 0.5


@pytest.mark.parametrize("wanted", ["bc7", "astc"])
@pytest.mark.parametrize("engine, loading, options", [
    ("pixi", r"const sheet = .*", {}), ("phaser", r"this\.load\.multiatlas.*", {"premultiply": True, "flip": True})])
def test_the_web_engines_choose_a_twin(browser, empty, engine, loading, options, wanted):
    twins = [{"format": name, "mipmaps": True, **options} for name in ["bc7", "astc"]]
    bake(empty, engine, ["png", *twins], power_of_two=True)
    for page in (empty.out / ATLAS).glob("page-*"):
        if wanted not in page.name:
            page.unlink()
    choosing = snippet(f"engines/{engine}.md", "js", 1)
    if wanted == "astc":
        choosing = choosing.replace("{bc7,", "{").replace('BPTC: files("bc7"), ', "")
    code = re.sub(loading, lambda _: choosing, snippet(f"engines/{engine}.md", "js"))
    code += (Path(__file__).parent / "web" / f"{engine}.js").read_text()
    drawn, _ = browser.run(empty.out, code, {"sprites": [], "steps": [], "scale": 1})
    assert_shows_the_gem(drawn, 16, 16)


@pytest.mark.parametrize("image", [{"format": "bc7", "mipmaps": True}, {"format": "bc7", "container": "dds"},
                                   {"format": "astc", "premultiply": True}], ids=str)
def test_love_draws_the_pages_that_its_export_names(empty, image):
    bake(empty, {"format": "love", "pages": image["format"]}, ["png", image])
    check = "assert(atlas.pages[1]:isCompressed()); atlas:draw('walk_1')"
    [drawn] = draw(empty, LOAD.format(ATLAS), [((40, 40), check)])
    assert_shows_the_gem(drawn, 0, 0)

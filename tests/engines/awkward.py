"""The atlas that every engine must draw: each sprite is one that exporters tend to get wrong."""
import re

import numpy
from PIL import Image

from project import REPOSITORY

ATLAS = "units"
FRAME_MS = 80
WALK = ["walk_1", "walk_2"]
ODD_NAMES = ["it's \"odd\" \\n ]] $x %s", "élan/猫 #1 <b>&?", "9 lives", "end"]


def speckled(size, box, seed, alpha=255):
    """A clear canvas with a box (x, y, w, h) in which no two pixels are alike, so that any flip or shift shows."""
    left, top, width, height = box
    image = Image.new("RGBA", size)
    for y in range(height):
        for x in range(width):
            image.putpixel((left + x, top + y), (20 + x * (220 // width), 20 + y * (220 // height), seed * 20, alpha))
    return image


SPRITES = {
    "shape": speckled((10, 12), (1, 2, 3, 7), 1),
    "alias": speckled((11, 9), (6, 0, 3, 7), 1),
    "wide": speckled((12, 10), (2, 1, 7, 3), 2),
    "blank": Image.new("RGBA", (9, 5)),
    "glass": speckled((5, 6), (0, 1, 3, 3), 3, alpha=128),
    # Each of these three fills a page but for a strip of 3 pixels, which "shape" or "wide" fits only when turned.
    "panel": speckled((32, 28), (0, 0, 32, 28), 4),
    "walk_1": speckled((36, 33), (1, 2, 32, 28), 5),
    "walk_2": speckled((36, 33), (3, 4, 32, 28), 6),
    **{name: speckled((4, 5), (1, 0, 2, 3), 7 + number) for number, name in enumerate(ODD_NAMES)},
}


def bake(project, export, atlas=None, sprites=SPRITES, **keys):
    """Bakes `sprites` with one export, and returns the atlas's folder. `atlas` and `keys` add to the rule."""
    for name, image in sprites.items():
        path = project.root / "art_src" / f"{name}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        image.save(path)
    atlas = {"max_size": 32, **(atlas or {})}
    project.rule(ATLAS, source="art_src", frame_ms=FRAME_MS, atlas=atlas, export=[export], **keys)
    project.run("bake")

    # A change to the packer must not leave the engines with an easy atlas.
    baked = project.manifest(ATLAS)["sprites"]
    assert len({baked[name]["page"] for name in WALK}) == 2
    assert all(baked["shape"][key] == baked["alias"][key] for key in ["page", "x", "y"])
    assert any(baked[name].get("rotated", False) for name in ["shape", "wide"]) == bool(atlas.get("rotate"))
    return project.out / ATLAS


def snippet(page, language, index=0):
    """A block of code in that language on a page under docs/, such as "engines/pixi.md"."""
    text = (REPOSITORY / "docs" / page).read_text()
    return re.findall(rf"^```{re.escape(language)}\n(.*?)^```$", text, re.M | re.S)[index]


def assert_same_picture(drawn, expected, name):
    """Compares two RGBA images of straight alpha. A translucent colour may be off by what premultiplying loses."""
    assert drawn.size == expected.size, name
    got, wanted = (numpy.asarray(image.convert("RGBA"), dtype=int) for image in (drawn, expected))
    alpha = wanted[..., 3]
    assert (got[..., 3] == alpha).all(), f"{name}: alpha is\n{got[..., 3]}\nand should be\n{alpha}"
    error = numpy.abs(got - wanted)[..., :3].max(axis=2)
    assert (error[alpha == 255] == 0).all() and (error[alpha > 0] <= 2).all(), f"{name}: colours are off by\n{error}"

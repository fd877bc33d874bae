"""Pairs each export with each page format, and knows the picture that an engine must make of any pair that bakes."""
import itertools
from dataclasses import dataclass

import numpy as np

from blocks import premultiplied

SIDE, ZOOM = 48, 2
# A sheet has a row of cells for each pair, and in each cell one sprite at its top left.
CELL = 104
COLORS = {"peach": (240, 200, 160), "sky": (150, 210, 250)}
# Quarters that differ, so that a flip shows. Each is whole blocks of any size, so compression loses next to nothing.
ALPHA = np.kron([[255, 0], [128, 255]], np.ones((SIDE // 2, SIDE // 2))).astype(np.uint8)

BLOCKS = {"bc7": {"format": "bc7"}, "dds": {"format": "bc7", "container": "dds"},
          **{f"astc{side}": {"format": "astc", "block": f"{side}x{side}"} for side in (4, 6, 8)}}
IMAGES = {"png": {"format": "png"}, "webp": {"format": "webp"}, "lossy": {"format": "webp", "quality": 100}, **BLOCKS,
          **{f"{name}_mipmaps": {**image, "mipmaps": True} for name, image in BLOCKS.items()}}


@dataclass
class Pair:
    """An atlas that was baked."""
    name: str
    image: dict
    premultiply: bool

    @property
    def has_blocks(self):
        return self.image["format"] in ["bc7", "astc"]


def bake_pairs(project, export, images=IMAGES, **atlas):
    """Bakes each image with and without `premultiply`. Returns the pairs that are not refused."""
    for name, color in COLORS.items():
        project.save(f"art/{name}.png", np.dstack([np.full((SIDE, SIDE, 3), color, np.uint8), ALPHA]))
    pairs = []
    for (name, image), premultiply in itertools.product(images.items(), [False, True]):
        pair = Pair(name + "_premultiplied" * premultiply, image, premultiply)
        project.rule(pair.name, source="art", export=[export],
                     atlas={"image": image, "premultiply": premultiply, **atlas})
        done = project.run("bake", "--strict", pair.name, status=None)
        if done.returncode == 0:
            pairs.append(pair)
        else:
            assert done.returncode == 1 and ": error: " in done.stderr and "note: " in done.stderr, done.stderr
    return pairs


def job(pairs):
    """What an engine's script needs to draw the sheet."""
    return {"width": CELL * len(COLORS), "height": CELL * len(pairs), "zoom": ZOOM, "cell": CELL,
            "sprites": list(COLORS), "pairs": [vars(pair) for pair in pairs]}


def enlarged(pixels):
    """What a linear filter makes of the pixels at twice their size."""
    for axis in 0, 1:
        count = pixels.shape[axis]
        at = np.arange(ZOOM * count)
        near, far = at // 2, np.clip(at // 2 + at % 2 * 2 - 1, 0, count - 1)
        pixels = 0.75 * pixels.take(near, axis) + 0.25 * pixels.take(far, axis)
    return pixels


def filtered(page, is_premultiplied, x, y):
    """In premultiplied colour, the sprite at that corner of a page as a graphics card would enlarge and blend it."""
    pixels = enlarged(np.asarray(page, float))[ZOOM * y:ZOOM * (y + SIDE), ZOOM * x:ZOOM * (x + SIDE)]
    return pixels if is_premultiplied else premultiplied(pixels)


def assert_drawn_rightly(pairs, sprite_of):
    """`sprite_of(row, column)` is what was drawn, in premultiplied colour. A dark fringe is off by 45, and alpha that
    is multiplied twice by 60."""
    faults = {}
    for (row, pair), (column, color) in itertools.product(enumerate(pairs), enumerate(COLORS.values())):
        drawn = sprite_of(row, column)
        # The outermost pixels are fainter where the page goes on beyond the sprite, but never of another colour.
        shape_error = np.abs(drawn[..., 3] - enlarged(ALPHA))[1:-1, 1:-1].max()
        color_error = np.abs(drawn[..., :3] - drawn[..., 3:] / 255 * color).max()
        if max(shape_error, color_error) > 10:
            faults[pair.name] = (round(shape_error), round(color_error))
    assert pairs and not faults, f"alpha and colour are off by {faults}"


def assert_sheet_is_right(pairs, sheet):
    """`sheet` is in premultiplied colour."""
    sheet = np.asarray(sheet, float)
    assert_drawn_rightly(pairs, lambda row, column: sheet[CELL * row:, CELL * column:][:ZOOM * SIDE, :ZOOM * SIDE])

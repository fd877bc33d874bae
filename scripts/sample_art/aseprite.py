"""A banner on a paved floor, as an Aseprite file with a group, a tilemap, linked cels, tags and a slice."""
from pathlib import Path

import numpy as np

from . import aseprite_file as ase
from . import props_animated as animated

STONE, JOINT, DUSK = (150, 150, 165, 255), (90, 90, 110, 255), (60, 50, 110, 255)
TILE = 4


def write(folder: Path) -> None:
    banners = [animated.banner(frame).finish() for frame in range(animated.FRAMES)]
    height, width = banners[0].shape[:2]
    slab = np.full((TILE, TILE, 4), STONE, np.uint8)
    slab[-1] = slab[:, -1] = JOINT
    floor, shade = (0, height - TILE), (width // 4, height - TILE)
    last = len(banners) - 1
    first = [
        ase.palette([STONE, JOINT, DUSK]),
        ase.tileset([np.zeros_like(slab), slab]),
        ase.layer("ground", kind=ase.GROUP),
        ase.layer("floor", kind=ase.TILEMAP, level=1),
        ase.layer("shadow", level=1, mode="multiply", opacity=128),
        ase.layer("banner"),
        ase.tags(("wave", 0, last, ase.FORWARD), ("sway", 0, last, ase.PING_PONG)),
        ase.slice_keys("foot", (0, 0, 0, width, height, width // 2, height), pivot=True),
        ase.tilemap_cel(1, [[1 | ase.FLIP_X * (column % 2) for column in range(width // TILE)]], floor),
        ase.cel(2, [[DUSK] * (width // 2)] * 2, shade)]
    frames = [first] + [[ase.linked_cel(1, 0, floor), ase.linked_cel(2, 0, shade)] for _ in range(last)]
    for chunks, banner in zip(frames, banners):
        chunks.append(ase.cel(3, banner))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "banner.aseprite").write_bytes(ase.document((width, height), *frames, ms=[120] * len(frames)))

"""A banner to recolour, and a palette image with the cloth's colours in its first row."""
from pathlib import Path

import numpy as np

from . import props_animated as animated
from .files import write_png

PALETTE = ["74204a a52a55 d43f62 f2788a", "282040 483878 7058b8 a890e8", "687080 a0b0c0 d8e8f0 ffffff"]


def write(folder: Path) -> None:
    for frame in range(animated.FRAMES):
        write_png(folder / f"banner_{frame + 1}.png", animated.banner(frame).finish())
    rows = [[[*bytes.fromhex(color), 255] for color in row.split()] for row in PALETTE]
    write_png(folder / "palette.png", np.array(rows, dtype=np.uint8))

"""A picture that is painted back to front and outlined last."""
from collections.abc import Callable

import numpy as np

from .palette import Colour, Ramp
from .shading import BASE, DEEP, LINE, Tones, bevel
from .shapes import Grid, Mask, Pixels, ring, shift

Shader = Callable[[Mask], Tones]


class Canvas(Grid):
    """Each pixel keeps its ramp and tone, so that it can be darkened or outlined in its own hue."""

    def __init__(self, width: int, height: int) -> None:
        super().__init__(width, height)
        self.covered = self.empty()
        self._ramps = np.zeros((height, width, 5, 3), np.uint8)
        self._tones = np.zeros((height, width), np.int64)

    def flat(self, mask: Mask, ramp: Ramp, tone: int = BASE) -> None:
        self.covered |= mask
        self._ramps[mask] = ramp
        self._tones[mask] = tone

    def ink(self, mask: Mask, colour: Colour) -> None:
        """Paints a colour that belongs to no ramp, inside a shape."""
        self.flat(mask, (colour,) * 5)

    def solid(self, mask: Mask, ramp: Ramp, shader: Shader = bevel, lined: bool = False) -> None:
        """Paints a shaded shape. With `lined`, a line parts it from what is behind."""
        if lined:
            self.flat(ring(mask) & self.covered, ramp, LINE)
        self.flat(mask, ramp)
        self._tones[mask] = shader(mask)[mask]

    def darken(self, mask: Mask, steps: int = 1) -> None:
        mask = mask & (self._tones != LINE)
        self._tones[mask] = np.maximum(self._tones[mask] - steps, DEEP)

    def finish(self) -> Pixels:
        """The RGBA picture, with an outline wherever a shape has none yet."""
        pixels = np.zeros((*self.covered.shape, 4), np.uint8)
        filled = self.covered & (self._tones != LINE)
        for dx, dy in ((0, -1), (-1, 0), (1, 0), (0, 1)):
            edge = shift(filled, dx, dy) & ~self.covered
            pixels[edge, :3] = np.roll(self._ramps[:, :, LINE], (dy, dx), (0, 1))[edge]
            pixels[edge, 3] = 255
        rows, columns = np.nonzero(self.covered)
        pixels[rows, columns, :3] = self._ramps[rows, columns, self._tones[rows, columns]]
        pixels[rows, columns, 3] = 255
        return pixels

"""Hard-edged shapes as boolean masks. Pixel (0, 0) spans 0 to 1, and is inside a shape if its centre is."""
import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Pixels = NDArray[np.uint8]
Point = tuple[float, float]
Joint = tuple[float, float, float]  # x, y, radius


class Grid:
    """Makes masks of one size. `x` and `y` hold the centre of every pixel."""

    def __init__(self, width: int, height: int) -> None:
        self.y, self.x = np.mgrid[:height, :width] + 0.5

    def empty(self) -> Mask:
        return np.zeros(self.x.shape, np.bool_)

    def rect(self, left: float, top: float, width: float, height: float) -> Mask:
        return (self.x > left) & (self.x < left + width) & (self.y > top) & (self.y < top + height)

    def ellipse(self, x: float, y: float, rx: float, ry: float, power: float = 2) -> Mask:
        """A `power` above 2 squares the corners off."""
        return np.abs((self.x - x) / rx) ** power + np.abs((self.y - y) / ry) ** power <= 1

    def polygon(self, *corners: Point) -> Mask:
        inside = self.empty()
        for (x0, y0), (x1, y1) in zip(corners, corners[1:] + corners[:1]):
            if y0 != y1:
                crossing = x0 + (self.y - y0) * (x1 - x0) / (y1 - y0)
                inside ^= ((y0 > self.y) != (y1 > self.y)) & (self.x < crossing)
        return inside

    def stroke(self, *joints: Joint) -> Mask:
        """The track of a round brush whose radius changes from joint to joint."""
        inside = self.empty()
        for (x0, y0, r0), (x1, y1, r1) in zip(joints, joints[1:]):
            dx, dy = x1 - x0, y1 - y0
            t = np.clip(((self.x - x0) * dx + (self.y - y0) * dy) / (dx * dx + dy * dy), 0, 1)
            inside |= (self.x - x0 - t * dx) ** 2 + (self.y - y0 - t * dy) ** 2 <= (r0 + t * (r1 - r0)) ** 2
        return inside

    def dots(self, *places: tuple[int, int]) -> Mask:
        inside = self.empty()
        for x, y in places:
            inside[y, x] = True
        return inside

    def stencil(self, picture: str, left: int, top: int, letters: str = "#") -> Mask:
        """Where a text picture, with white space between its rows, has one of `letters`."""
        return self.dots(*((left + x, top + y) for y, row in enumerate(picture.split())
                           for x, letter in enumerate(row) if letter in letters))


def shift(mask: Mask, dx: int, dy: int) -> Mask:
    height, width = mask.shape
    pad = max(abs(dx), abs(dy))
    return np.pad(mask, pad)[pad - dy:pad - dy + height, pad - dx:pad - dx + width]


def grow(mask: Mask) -> Mask:
    return mask | shift(mask, 1, 0) | shift(mask, -1, 0) | shift(mask, 0, 1) | shift(mask, 0, -1)


def shrink(mask: Mask) -> Mask:
    return ~grow(~mask)


def ring(mask: Mask) -> Mask:
    """The one-pixel outline just outside a shape."""
    return grow(mask) & ~mask


def rim(mask: Mask, dx: int, dy: int) -> Mask:
    """The pixels of a shape from which the step (dx, dy) leaves it."""
    return mask & ~shift(mask, -dx, -dy)

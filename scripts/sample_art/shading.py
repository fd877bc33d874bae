"""Turns a flat mask into a map of tones, lit from the upper left."""
import numpy as np
from numpy.typing import NDArray

from .shapes import Mask, rim

Tones = NDArray[np.int64]

LINE, DEEP, SHADOW, BASE, LIGHT = range(5)


def bevel(mask: Mask, depth: int = 1) -> Tones:
    """A flat face with a lit upper left edge and a shaded lower right one."""
    tones = np.full(mask.shape, BASE)
    tones[rim(mask, -1, 0) | rim(mask, 0, -1)] = LIGHT
    tones[rim(mask, depth, 0) | rim(mask, 0, depth)] = SHADOW
    if depth > 1:
        tones[rim(mask, 1, 1) & rim(mask, 0, 1)] = DEEP
    return tones


def cylinder(mask: Mask) -> Tones:
    """An upright rounded form: each row is banded across its own width."""
    across = (mask.cumsum(axis=1) - 0.5) / np.maximum(mask.sum(axis=1, keepdims=True), 1)
    return np.array([BASE, LIGHT, BASE, SHADOW, DEEP])[np.digitize(across, [0.1, 0.3, 0.66, 0.89])]


def sphere(mask: Mask) -> Tones:
    """A ball that fills the mask's bounding box."""
    rows, columns = np.nonzero(mask)
    y, x = np.indices(mask.shape)
    u = (2 * x - columns.min() - columns.max()) / (np.ptp(columns) + 1)
    v = (2 * y - rows.min() - rows.max()) / (np.ptp(rows) + 1)
    return LIGHT - np.digitize(np.hypot(u + 0.35, v + 0.45), [0.42, 1.02, 1.42])

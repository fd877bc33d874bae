"""The pelt parts. Each maps a pose to a coverage from 0 to 1, which becomes a white mask's alpha."""
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from .cat_poses import GRID, Kind, Part, Pose
from .shapes import Mask, rim, ring, shift

Coverage = NDArray[np.float64]
Painter = Callable[[Part], Mask | Coverage]

LEGS = (Kind.LEG, Kind.FAR_LEG)


def lines(pose: Pose) -> Mask:
    """The silhouette's outline, the lines between parts, and the lines of the face."""
    drawn, covered = GRID.empty(), GRID.empty()
    for part in pose.parts:
        drawn = (drawn & ~part.mask) | (ring(part.mask) & ~(covered & (GRID.y < part.joined_above)))
        covered |= part.mask
    return drawn | pose.feature("l")


def by_part(pose: Pose, paint: Painter) -> Coverage:
    """Paints each part where it is in front."""
    coverage = np.zeros(GRID.x.shape)
    for part in pose.parts:
        coverage = np.where(part.mask, paint(part), coverage)
    return coverage


def _gradient(value: Coverage) -> Coverage:
    """Clamps to four steps, since a smooth ramp looks airbrushed beside hard pixels."""
    return np.round(np.clip(value, 0, 1) * 4) / 4


def from_tip(part: Part) -> Coverage:
    x, y, _ = part.spine[-1]
    return np.hypot(GRID.x - x, GRID.y - y)


def _depth(mask: Mask, dy: int) -> Coverage:
    """How many pixels lie between each pixel and the shape's top (dy -1) or bottom (dy 1), up to 8."""
    return np.sum([shift(mask, 0, -dy * step) for step in range(1, 9)], axis=0, dtype=np.float64)


def _torso(pose: Pose) -> Part:
    return next(part for part in pose.parts if part.kind is Kind.TORSO)


def chest(pose: Pose) -> Mask:
    x, y, radius = pose.head.spine[0]
    return GRID.ellipse(x, y + 5, radius * 0.42, radius * 0.68)


def fur(pose: Pose) -> Coverage:
    return by_part(pose, lambda part: part.mask)


def underside(pose: Pose) -> Coverage:
    def paint(part: Part) -> Mask | Coverage:
        if part.kind is Kind.HEAD:
            return pose.feature("mnl")
        if part.kind is Kind.TORSO:
            return np.maximum(chest(pose), _gradient(0.75 - _depth(part.mask, 1) / 4))
        if part.kind in LEGS:
            return np.maximum(chest(pose), _gradient(1.2 - from_tip(part) / 4))
        return GRID.empty()
    return by_part(pose, paint)


def saddle(pose: Pose) -> Coverage:
    """A gradient from the back and the crown downwards."""
    back = _gradient(1 - _depth(_torso(pose).mask, -1) / 7) * _torso(pose).mask * ~chest(pose)
    crown = _gradient((pose.top + 8 - GRID.y) / 6)
    return by_part(pose, lambda part: {Kind.HEAD: crown, Kind.TAIL: part.mask * 0.75}.get(part.kind, back))


def stripes(pose: Pose) -> Coverage:
    torso = _torso(pose)
    upright = torso.spine[-1][1] - torso.spine[0][1] > 2
    if upright:
        inset = np.sum([shift(torso.mask, -step, 0) for step in range(1, 9)], axis=0)
        phase = (GRID.y + inset // 3) % 4
    else:
        inset = _depth(torso.mask, -1)
        phase = (GRID.x - inset // 4) % 4
    flank = (phase < np.where(inset < 4, 2, 1)) & (inset < 7) & ~chest(pose) & torso.mask

    def paint(part: Part) -> Mask:
        if part.kind is Kind.HEAD:
            return pose.feature("s")
        if part.kind is Kind.TAIL:
            return from_tip(part) % 4.4 < 2
        if part.kind in LEGS:
            above_paw = part.spine[-1][1] - GRID.y
            return np.where(above_paw < 6, (above_paw > 1.5) & (above_paw % 2 < 1), flank)
        return flank
    return by_part(pose, paint)


def spots(pose: Pose) -> Coverage:
    row = GRID.y // 4
    across = (GRID.x + row * 3) % 5
    dapples = (across < 2) & ((GRID.y + (GRID.x + row * 3) // 5 % 2) % 4 < 2) & ~chest(pose)
    brow = pose.feature("s") & ((GRID.y // 1 - pose.top) % 2 == 1)
    return by_part(pose, lambda part: brow if part.kind is Kind.HEAD else dapples)


def points(pose: Pose) -> Coverage:
    """A gradient towards the nose, ears, paws and tail."""
    def paint(part: Part) -> Coverage:
        if part.kind is Kind.HEAD:
            x, y, radius = part.spine[0]
            face = 1.9 - np.hypot(GRID.x - x, (GRID.y - y + 0.5) * 1.35) / radius * 2.1
            return _gradient(np.maximum(face, (pose.top + 5.5 - GRID.y) / 2))
        reach = {Kind.TAIL: 14, Kind.LEG: 5, Kind.FAR_LEG: 5}.get(part.kind)
        return _gradient(1.4 - from_tip(part) / reach) if reach else np.zeros(GRID.x.shape)
    return by_part(pose, paint)


def socks(pose: Pose) -> Coverage:
    """Paws, bib, blaze and tail tip."""
    def paint(part: Part) -> Mask:
        if part.kind is Kind.HEAD:
            x, y, _ = part.spine[0]
            return GRID.polygon((x, y - 6), (x + 2, y), (x + 6, y + 4), (x - 6, y + 4), (x - 2, y))
        if part.kind is Kind.TORSO:
            return chest(pose)
        return (from_tip(part) < 3.2) & (part.kind is not Kind.HAUNCH) | chest(pose)
    return by_part(pose, paint)


def patches(pose: Pose) -> Coverage:
    """Large blotches: over one ear and eye, the shoulder, the rump and half of the tail."""
    (x0, y0, r0), (x1, y1, r1) = _torso(pose).spine[0], _torso(pose).spine[-1]
    blotches = GRID.ellipse(x0 + 4, y0 - 2, r0 * 0.7, r0) | GRID.ellipse(x1 + 3, y1 + 1, r1 * 0.9, r1 * 0.8)

    def paint(part: Part) -> Mask:
        if part.kind is Kind.HEAD:
            x, y, radius = part.spine[0]
            return GRID.ellipse(x - radius * 0.7, y - 5, radius * 0.72, 7.5)
        return from_tip(part) < 8 if part.kind is Kind.TAIL else blotches
    return by_part(pose, paint)


def shadow(pose: Pose) -> Coverage:
    trunk = np.any([part.mask for part in pose.body if part.kind is not Kind.FAR_LEG], axis=0)
    under_head = shift(pose.head.mask, 1, 3)

    def paint(part: Part) -> Mask | Coverage:
        if part.kind is Kind.HEAD:
            return rim(part.mask, 1, 1) * 0.75
        if part.kind is Kind.FAR_LEG:
            return part.mask
        if part.kind is Kind.TORSO:
            return np.maximum(rim(trunk, 1, 2) | rim(part.mask, 0, 2), under_head * 0.6)
        return np.maximum(rim(trunk, 1, 0) | (rim(trunk, 0, 1) & (part.kind is not Kind.LEG)), under_head * 0.6)
    return by_part(pose, paint)


def sheen(pose: Pose) -> Coverage:
    lit = rim(fur(pose) > 0, 0, -1) & ~rim(fur(pose) > 0, 1, 0) & (shadow(pose) == 0)
    return lit.astype(np.float64)


MASKS: dict[str, Callable[[Pose], Mask | Coverage]] = {
    "FUR": fur,
    "UNDERSIDE": underside,
    "SADDLE": saddle,
    "STRIPES": stripes,
    "SPOTS": spots,
    "POINTS": points,
    "SOCKS": socks,
    "PATCHES": patches,
    "SHADOW": shadow,
    "SHEEN": sheen,
    "LINES": lines,
    "NOSE_AND_EARS": lambda pose: pose.feature("ne"),
    "IRISES": lambda pose: pose.feature("i"),
    "PUPILS": lambda pose: pose.feature("p"),
    "GLINTS": lambda pose: pose.feature("g"),
}

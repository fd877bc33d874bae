"""Where a cat differs from its pelt: tortie patches, white patches and scars, each as a coverage."""
import numpy as np

from .cat_masks import LEGS, Coverage, by_part, chest, from_tip, patches, socks, underside
from .cat_poses import GRID, Kind, Part, Pose
from .shapes import Mask, grow


def brindle(pose: Pose) -> Coverage:
    """Small blotches all over, from two waves that bend each other."""
    x, y = GRID.x - pose.left, GRID.y - pose.top
    waves = np.sin(x * 0.62 + np.sin(y * 0.5) * 1.4) + np.sin(y * 0.66 + np.cos(x * 0.4) * 1.6)
    return by_part(pose, lambda part: waves > 0.35)


def split_face(pose: Pose) -> Coverage:
    """Half of the face and the end of the tail."""
    def paint(part: Part) -> Mask:
        if part.kind is Kind.HEAD:
            return GRID.x > part.spine[0][0]
        return (from_tip(part) < 9) & (part.kind is Kind.TAIL)
    return by_part(pose, paint)


def toes(pose: Pose) -> Coverage:
    return by_part(pose, lambda part: (from_tip(part) < 3.2) & (part.kind in (*LEGS, Kind.TAIL)))


def bib(pose: Pose) -> Coverage:
    return by_part(pose, lambda part: pose.feature("mnl") if part.kind is Kind.HEAD else chest(pose))


def apron(pose: Pose) -> Coverage:
    """Socks, and all of the legs and belly."""
    legs = by_part(pose, lambda part: (from_tip(part) < 7) & (part.kind in LEGS))
    return np.maximum(np.maximum(socks(pose), legs), underside(pose) > 0)


def van(pose: Pose) -> Coverage:
    """All but the tail and a cap, which a parting divides."""
    def paint(part: Part) -> Mask:
        if part.kind is Kind.HEAD:
            x, y, _ = part.spine[0]
            return GRID.y > y - 9 + np.minimum(np.abs(GRID.x - x) * 1.4, 5.5)
        return part.mask & (part.kind is not Kind.TAIL)
    return by_part(pose, paint)


def snowflakes(pose: Pose) -> Coverage:
    flecks = (GRID.x // 1 + GRID.y // 1 * 5) % 13 == 0
    return flecks * patches(pose) * 0.75


def claw_marks(pose: Pose) -> Mask:
    """Three slashes on the flank."""
    x, y, _ = next(part for part in pose.parts if part.kind is Kind.TORSO).spine[-1]
    flank = by_part(pose, lambda part: part.mask & (part.kind is not Kind.HEAD)) > 0
    return GRID.stencil("..#..#..# .#..#..#. .#..#..#. #..#..#..", int(x) - 6, int(y) - 2) & flank


def eye_scar(pose: Pose) -> Mask:
    """A slash above and below the eye on the left."""
    x, y, radius = pose.head.spine[0]
    return GRID.stencil("..# ..# .#. ... ... ... ... .#. #..", int(x - radius / 2) - 1, int(y) - 6) & pose.head.mask


def ear_tip(pose: Pose) -> Mask:
    """The top of the ear on the right, with its outline."""
    x, _, radius = pose.head.spine[0]
    behind = np.any([grow(part.mask) for part in pose.body], axis=0)
    return GRID.polygon((x + 2, pose.top - 1), (x + radius, pose.top - 1), (x + radius, pose.top + 3),
                        (x + 2, pose.top)) & ~behind

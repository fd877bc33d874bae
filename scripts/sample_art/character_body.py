"""Paints a body back to front, letting an item dress each part as it goes."""
import numpy as np

from .canvas import Canvas
from .character_rig import CELL, CENTRE, GRID, OUTLINE, Limb, Rig
from .palette import Ramp, colour, ramp
from .shading import BASE, DEEP, LIGHT, LINE, SHADOW, Tones, cylinder
from .shapes import Mask, Pixels, rim, ring, shift

TEE = ramp(f"{OUTLINE} b4b4c4 d3d3de efeff3 ffffff")
SHORTS = ramp(f"{OUTLINE} 4c4c55 64646c 808086 9a9a9e")
EYE_WHITE = colour("fdfaf2")
MOUTH = colour("8c2f45")


def rounded(mask: Mask) -> Tones:
    """Shading for limbs and other forms too thin for bands."""
    tones = np.full(mask.shape, BASE)
    tones[rim(mask, -1, 0) & rim(mask, -1, -1) & (mask.sum(axis=1, keepdims=True) > 3)] = LIGHT
    tones[rim(mask, 1, 0)] = SHADOW
    return tones


def domed(mask: Mask) -> Tones:
    """Shading for a head: mostly the base tone, so that the face stays clear."""
    tones = np.full(mask.shape, BASE)
    tones[rim(mask, 2, 1) & ~rim(mask, -2, 0)] = SHADOW
    top = np.nonzero(mask)[0].min()
    tones[GRID.ellipse(CENTRE - 3, top + 3.5, 3, 1.7)] = LIGHT
    return tones


class Item:
    """Wears nothing. Each hook runs just after its body part is painted, so nearer parts cover what it draws."""

    def __init__(self, canvas: Canvas, rig: Rig, cloth: Ramp) -> None:
        self.canvas, self.rig, self.cloth = canvas, rig, cloth

    def behind(self) -> None:
        pass

    def leg(self, leg: Limb) -> None:
        pass

    def hips(self) -> None:
        pass

    def torso(self) -> None:
        pass

    def arm(self, arm: Limb) -> None:
        pass

    def head(self) -> None:
        pass


def _leg(c: Canvas, rig: Rig, leg: Limb, item: Item) -> None:
    bare = leg.mask() | rig.foot(leg)
    shorts = leg.mask(0.3) & (c.y < rig.waist + 6) & (c.y > rig.waist)
    c.solid(bare, rig.build.skin, rounded, lined=True)
    c.darken(bare & shift(shorts, 0, 1))
    c.solid(shorts, SHORTS, rounded)
    c.darken((bare | shorts) & leg.far)
    item.leg(leg)


def _arm(c: Canvas, rig: Rig, arm: Limb, item: Item) -> None:
    bare, sleeve = arm.mask(), arm.mask(0.4) & (c.y < rig.chin + 6)
    c.flat(ring(bare | sleeve) & (c.y > rig.chin + (4 if rig.profile else 5)), TEE, LINE)
    c.solid(bare, rig.build.skin, rounded)
    c.darken(bare & shift(sleeve, 0, 1))
    c.solid(sleeve, TEE, rounded)
    c.darken((bare | sleeve) & arm.far)
    item.arm(arm)


def _torso(c: Canvas, rig: Rig, item: Item) -> None:
    tee = rig.torso()
    c.solid(tee, TEE, cylinder)
    c.darken(tee & (rim(tee, 0, 1) | shift(rig.head(), 0, 2)))
    if rig.direction == "south":
        c.flat(c.ellipse(CENTRE, rig.chin + 0.5, 3, 2.4), rig.build.skin, SHADOW)
    item.torso()


def _face(c: Canvas, rig: Rig) -> None:
    build, top = rig.build, rig.crown + 7
    if build.heavy_brows:
        left, right = ".lll .... .wl. .ll. .ii.", "lll. .... .wl. .ll. .ii."
    else:
        left, right = ".... .... lwl. .ll. .ii.", ".... .... .wll .ll. .ii."
    eyes = [(left, CENTRE + 3)] if rig.profile else [(left, CENTRE - 5), (right, CENTRE + 1)]
    for picture, x in eyes:
        c.flat(c.stencil(picture, x, top - 2, "l"), build.skin, LINE)
        c.ink(c.stencil(picture, x, top - 2, "w"), EYE_WHITE)
        c.ink(c.stencil(picture, x, top - 2, "i"), build.iris)
    if rig.profile:
        c.flat(c.stencil(".## #.. #.. .#.", CENTRE - 3, top), build.skin, DEEP)
        c.ink(c.stencil("#.. .##", CENTRE + 4, top + 4), MOUTH)
    else:
        c.flat(c.rect(CENTRE - 6, top + 3, 2, 1) | c.rect(CENTRE + 4, top + 3, 2, 1), build.skin, SHADOW)
        c.ink(c.stencil("#..# .##.", CENTRE - 2, top + 4), MOUTH)


def draw(rig: Rig, wear: type[Item] = Item, cloth: Ramp = ()) -> Pixels:
    """One whole frame, with the item's cloth in the given ramp."""
    c = Canvas(CELL, CELL)
    item = wear(c, rig, cloth)
    item.behind()
    for arm in rig.arms:
        if arm.far:
            _arm(c, rig, arm, item)
    for leg in rig.legs:
        _leg(c, rig, leg, item)
    c.flat(ring(rig.torso() | rig.pelvis()) & (c.y < rig.waist + 2), TEE, LINE)
    c.solid(rig.pelvis(), SHORTS, cylinder)
    item.hips()
    _torso(c, rig, item)
    for arm in rig.arms:
        if not arm.far:
            _arm(c, rig, arm, item)
    c.solid(rig.head(), rig.build.skin, domed, lined=True)
    if rig.direction != "north":
        _face(c, rig)
    item.head()
    return c.finish()

"""Things to pick up."""
from .canvas import Canvas
from .palette import BARK, BLUE, CREAM, GOLD, RED, STEEL, VIOLET, WHITE, WOOD, Ramp
from .shading import BASE, DEEP, LIGHT, SHADOW, cylinder, sphere
from .shapes import Mask, rim, shrink

GEM = """
    ...44443333...
    ..4w44433322..
    .4ww444333222.
    44444443332222
    33334444222111
    .333344422111.
    ..3334442211..
    ...33344211...
    ....334421....
    .....3421.....
    ......32......
"""


def _potion(c: Canvas, flask: Mask, liquid: Ramp, level: int) -> Canvas:
    glass = flask | c.rect(10, 6, 4, 6)
    c.solid(c.rect(10, 2, 4, 3), WOOD, cylinder)
    c.solid(glass, STEEL)
    drink = shrink(glass) & (c.y > level)
    c.solid(drink, liquid, sphere)
    c.flat(rim(drink, 0, -1) & (c.y < level + 1), liquid, LIGHT)
    c.solid(c.rect(9, 5, 6, 2), STEEL)
    c.ink(c.rect(10, level + 2, 1, 2), WHITE)
    c.flat(c.dots((13, level + 4)), liquid, LIGHT)
    return c


def round_potion() -> Canvas:
    c = Canvas(24, 24)
    return _potion(c, c.ellipse(12, 15.5, 7, 6.5), RED, 12)


def tall_potion() -> Canvas:
    c = Canvas(24, 24)
    return _potion(c, c.ellipse(12, 15.5, 5, 6.5, power=4), BLUE, 12)


def cone_potion() -> Canvas:
    c = Canvas(24, 24)
    return _potion(c, c.polygon((10, 9), (14, 9), (19.5, 20), (18, 22), (6, 22), (4.5, 20)), VIOLET, 14)


def sword() -> Canvas:
    c = Canvas(32, 32)
    across, along = c.x + c.y - 32, c.x - c.y
    blade = (abs(across) <= 2) & (along > -9) & (c.x < 28) & (c.y > 4)
    c.flat(blade, STEEL)
    c.flat(blade & (across < 0), STEEL, LIGHT)
    c.flat(blade & (across > 0), STEEL, SHADOW)
    grip = (abs(across) <= 1) & (along < -9) & (along > -20)
    c.flat(grip, BARK)
    c.darken(grip & (along % 4 < 2), 2)
    c.solid((abs(along + 9) <= 1) & (abs(across) <= 7) | c.rect(7, 15, 2, 2) | c.rect(15, 23, 2, 2), GOLD)
    c.solid(c.ellipse(6, 26, 2.2, 2.2), GOLD, sphere)
    c.solid(c.rect(10, 20, 2, 2), RED)
    return c


def shield() -> Canvas:
    c = Canvas(32, 32)
    plate = c.ellipse(16, 12, 10, 16.4) & c.polygon((0, 8), (11, 6), (16, 3.5), (21, 6), (32, 8), (32, 14), (16, 29),
                                                    (0, 14))
    field = shrink(shrink(plate))
    c.solid(plate, STEEL)
    c.flat(field, BLUE)
    c.darken(field & (c.x > 16))
    c.darken(rim(field, -1, -1))
    c.solid(c.stencil("...##... ...##... ..####.. ######## ######## ..####.. ...##... ...##... ...##...", 12, 11),
            GOLD)
    return c


def key() -> Canvas:
    c = Canvas(24, 16)
    bow = c.ellipse(6.5, 8, 4.5, 5) & ~c.ellipse(6.5, 8, 1.6, 2.2)
    c.solid(bow | c.rect(10, 6, 12, 3) | c.rect(16, 9, 2, 3) | c.rect(20, 9, 2, 3), GOLD)
    c.darken(c.rect(12, 6, 1, 3))
    return c


def gem() -> Canvas:
    c = Canvas(20, 16)
    for tone in (DEEP, SHADOW, BASE, LIGHT):
        c.flat(c.stencil(GEM, 3, 2, str(tone)), VIOLET, tone)
    c.ink(c.stencil(GEM, 3, 2, "w"), WHITE)
    return c


def spellbook() -> Canvas:
    c = Canvas(24, 24)
    c.flat(c.rect(4, 4, 16, 18), RED, DEEP)
    c.solid(c.rect(6, 18, 14, 3), CREAM)
    c.solid(c.rect(4, 2, 16, 16), RED)
    c.darken(c.rect(4, 2, 3, 16))
    c.flat(c.rect(4, 5, 3, 1) | c.rect(4, 14, 3, 1) | c.stencil("## .#", 18, 2) | c.stencil(".# ##", 18, 16), GOLD)
    c.solid(c.ellipse(13, 10, 4, 4) & ~c.ellipse(15, 9, 3, 3), GOLD)
    c.flat(c.dots((15, 8)), GOLD, LIGHT)
    c.flat(c.stencil("## ## #.", 9, 19), BLUE)
    return c

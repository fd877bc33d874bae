"""Trees, plants and stones."""
import math
import random

from .canvas import Canvas
from .palette import BARK, CREAM, LEAF, PINE, RED, STONE
from .shading import BASE, DEEP, LIGHT, SHADOW, cylinder, sphere
from .shapes import Joint, Mask, rim, shift, shrink

TUFT = "#...# .#.#. .###."


def _leafy(c: Canvas, x: float, y: float, radius: float, phase: float) -> Mask:
    """A disc with a scalloped edge."""
    mask = c.ellipse(x, y, radius - 1, radius * 0.85 - 1)
    count = max(5, round(radius * 1.1))
    for lobe in range(count):
        angle = phase + lobe * math.tau / count
        mask |= c.ellipse(x + (radius - 2) * math.cos(angle), y + (radius - 2) * 0.85 * math.sin(angle), 2.6, 2.3)
    return mask


def _foliage(c: Canvas, clumps: list[Joint], seed: int) -> None:
    chance = random.Random(seed)
    for x, y, radius in clumps:
        clump = _leafy(c, x, y, radius, chance.random())
        c.darken(shift(clump, 1, 2))
        c.flat(clump, LEAF, DEEP)
        for tone, offset, size in ((SHADOW, 0.12, 0.98), (BASE, 0.3, 0.8), (LIGHT, 0.48, 0.42)):
            patch = _leafy(c, x - radius * offset * 0.7, y - radius * offset, radius * size, chance.random())
            c.flat(clump & patch, LEAF, tone)
        for dx, dy in ((0.1, -0.25), (-0.55, 0.05)):
            c.darken(c.stencil("#.# .#.", round(x + dx * radius), round(y + dy * radius)))


def _grass(c: Canvas, *places: tuple[int, int]) -> None:
    for x, y in places:
        c.solid(c.stencil(TUFT, x, y), LEAF)


def oak() -> Canvas:
    c = Canvas(64, 72)
    trunk = c.polygon((27, 36), (37, 36), (36, 56), (38, 62), (43, 66), (35, 66), (32, 67), (21, 66), (26, 62),
                      (28, 55))
    c.solid(c.stroke((31, 52, 2), (20, 41, 1.5)) | c.stroke((34, 50, 2), (43, 41, 1.5)), BARK)
    c.solid(trunk, BARK, cylinder)
    c.darken(c.rect(31, 53, 1, 5) | c.rect(29, 60, 1, 5) | c.rect(34, 60, 1, 6) | (c.y < 49))
    _foliage(c, [(46, 36, 10), (17, 36, 10), (32, 37, 10), (50, 26, 9), (13, 26, 9), (42, 17, 11), (36, 27, 11),
                 (22, 24, 10), (27, 14, 11)], seed=3)
    for x, y in ((14, 34), (41, 29), (27, 38), (45, 15), (23, 20), (50, 37)):
        apple = c.ellipse(x + 1, y + 1, 2, 2)
        c.darken(shift(apple, 1, 1))
        c.solid(apple, RED, sphere)
    _grass(c, (19, 64), (39, 64))
    return c


def pine() -> Canvas:
    c = Canvas(48, 64)
    c.solid(c.rect(21, 48, 6, 10) | c.rect(20, 57, 8, 2), BARK, cylinder)
    for top, bottom, half in ((28, 50, 18), (19, 39, 15), (11, 28, 11), (3, 18, 7)):
        tier = c.polygon((24, top), (24 + half * 0.5, bottom - 7), (24 + half, bottom - 1), (24 - half, bottom - 1),
                         (24 - half * 0.5, bottom - 7))
        for x in range(-(half // 6) * 6 + 3, half - 2, 6):
            tier |= c.polygon((20 + x, bottom - 2), (28 + x, bottom - 2), (24 + x * 1.1, bottom + 4 - abs(x) / 8))
        c.darken(shift(tier, 0, 3), 2)
        c.solid(tier, PINE, cylinder)
        for x in range(-half + 5, half - 3, 5):
            c.darken(c.stroke((24 + x * 0.75, bottom - 5, 0.5), (24 + x, bottom - 1, 0.6)) & tier)
    return c


def bush() -> Canvas:
    c = Canvas(40, 32)
    _foliage(c, [(21, 13, 9), (28, 20, 8), (11, 19, 8), (19, 21, 7)], seed=8)
    for x, y in ((9, 17), (21, 9), (27, 18), (16, 21)):
        c.flat(c.stencil(".#. #.# .#.", x, y), CREAM, LIGHT)
        c.flat(c.dots((x + 1, y + 1)), RED, LIGHT)
    return c


def boulder() -> Canvas:
    c = Canvas(32, 32)
    rock = c.polygon((3, 22), (6, 13), (12, 8), (20, 9), (25, 15), (27, 24), (22, 27), (7, 27))
    c.flat(rock, STONE, SHADOW)
    c.flat(rock & c.polygon((0, 8), (19, 8), (18, 17), (15, 24), (2, 24)), STONE)
    c.flat(rock & c.polygon((4, 15), (11, 6), (21, 9), (17, 15), (10, 17)), STONE, LIGHT)
    c.flat(rim(rock, 1, 2) & (c.y > 17), STONE, DEEP)
    c.darken(c.stencil("..# .#. .#. ##. #..", 18, 16) | c.stencil("#. #. .#", 9, 19))
    c.solid(rock & (c.ellipse(17, 9, 5, 3) | c.ellipse(20, 12, 2, 3)), LEAF)
    c.solid(c.ellipse(25, 25.5, 4, 3), STONE, sphere, lined=True)
    _grass(c, (3, 25))
    return c


def mushrooms() -> Canvas:
    c = Canvas(32, 32)
    for x, y, radius in ((13, 15, 9), (23, 22, 5)):
        stem = c.stroke((x, y, radius * 0.25), (x, 26, radius * 0.38)) & (c.y < 28)
        cap = c.ellipse(x, y, radius, radius * 0.9) & c.ellipse(x, y - 3, radius + 3, 3 + radius * 0.3 + 0.2)
        cap |= c.ellipse(x, y, radius, radius * 0.9) & (c.y < y)
        c.solid(stem, CREAM, cylinder, lined=True)
        c.darken(shift(cap, 0, 2) & stem)
        c.solid(cap, RED, sphere, lined=True)
        for dx, dy, size in ((-0.5, -0.2, 0.19), (0.1, -0.55, 0.17), (0.5, -0.05, 0.17)):
            c.flat(c.ellipse(x + dx * radius, y + dy * radius, size * radius + 0.2, size * radius) & shrink(cap), CREAM)
    _grass(c, (5, 25))
    return c

"""Buildings and woodwork."""
from .canvas import Canvas
from .palette import BARK, BLUE, CREAM, GOLD, LEAF, RED, STEEL, STONE, WOOD, Ramp
from .shading import BASE, DEEP, LIGHT, LINE, SHADOW, cylinder, sphere
from .shapes import Mask, grow, rim, shift, shrink


def _joints(c: Canvas, top: int, width: int, height: int) -> Mask:
    """The mortar of staggered courses that start at row `top`."""
    course = (c.y - top) // height
    return ((c.y - top) % height > height - 1) | ((c.x + course * (width // 2)) % width < 1)


def _roof(c: Canvas, roof: Mask, top: int, ramp: Ramp) -> None:
    c.darken(shift(roof, 0, 3))
    c.solid(roof, ramp, lined=True)
    across, down = (c.x + (c.y - top) // 4 * 3) % 6 // 1, (c.y - top) % 4 // 1
    c.flat(shrink(roof) & (down == 0) & (across > 1) & (across < 4) & (c.x + c.y < c.x.max() * 0.9), ramp, LIGHT)
    c.darken(shrink(roof) & (((down == 3) & (across > 0)) | ((down > 0) & (down < 3) & (across == 0))))
    c.flat(rim(roof, 0, 1), ramp, DEEP)


def cottage() -> Canvas:
    c = Canvas(72, 72)
    c.flat(c.rect(10, 36, 52, 25), CREAM)
    c.darken(c.rect(56, 36, 6, 25))
    for x in (10, 33, 59):
        c.solid(c.rect(x, 36, 3, 25), BARK)
    footing = c.rect(9, 60, 54, 6)
    c.solid(footing, STONE)
    c.darken(footing & _joints(c, 60, 7, 3))
    door = c.rect(17, 50, 12, 14) | c.ellipse(23, 50, 6, 6)
    c.solid(door, WOOD, lined=True)
    c.darken(shrink(door) & (c.x % 4 // 1 == 0))
    c.flat(c.rect(17, 51, 4, 1) | c.rect(17, 60, 4, 1), STONE, DEEP)
    c.solid(c.rect(25, 55, 2, 2), GOLD)
    c.solid(c.rect(15, 65, 16, 2), STONE, lined=True)
    window = c.rect(42, 44, 11, 9)
    c.flat(grow(window), BARK, DEEP)
    c.solid(window, GOLD, sphere)
    c.flat(c.rect(47, 44, 1, 9) | c.rect(42, 48, 11, 1), BARK, SHADOW)
    c.solid(c.rect(40, 55, 15, 3), WOOD)
    for x in (42, 46, 50, 53):
        c.solid(c.ellipse(x, 54, 2.3, 1.5), LEAF)
        c.flat(c.rect(x - 1, 52 + x // 4 % 2, 2, 1), RED)
    _roof(c, c.polygon((14, 14), (58, 14), (67, 38), (5, 38)), 14, RED)
    c.solid(c.rect(13, 12, 46, 3), BARK)
    chimney = c.rect(46, 7, 7, 13)
    c.darken(shift(chimney, 3, 2))
    c.solid(chimney, STONE, cylinder, lined=True)
    c.darken(chimney & _joints(c, 8, 6, 3))
    c.solid(c.rect(45, 4, 9, 3), STONE)
    c.solid(c.ellipse(24, 27, 5, 5), WOOD, lined=True)
    c.solid(c.ellipse(24, 27, 3, 3), BLUE, sphere, lined=True)
    return c


def well() -> Canvas:
    c = Canvas(48, 56)
    wall = c.rect(10, 36, 28, 10) | c.ellipse(24, 46, 14, 5)
    c.solid(wall, STONE, cylinder)
    for row, y in enumerate((39, 43, 47)):
        course = c.ellipse(24, y + 1, 14.5, 5) & ~c.ellipse(24, y - 3, 14.5, 5) & (c.y > y - 3)
        c.darken(wall & course & (rim(course, 0, 1) | ((c.x + row * 3) % 6 < 1)))
    c.flat(c.ellipse(24, 36, 14, 5), STONE, LIGHT)
    c.flat(c.ellipse(24, 36, 10, 3), STONE, LINE)
    c.flat(c.ellipse(24, 36, 10, 3) & c.ellipse(24, 38, 9, 3), BLUE, SHADOW)
    c.flat(c.rect(20, 37, 3, 1) | c.rect(26, 36, 2, 1), BLUE, LIGHT)
    c.solid(c.rect(11, 21, 29, 2) | c.rect(39, 21, 2, 6) | c.rect(39, 25, 4, 2), BARK)
    c.solid(c.rect(10, 16, 3, 21) | c.rect(35, 16, 3, 21), WOOD, lined=True)
    c.solid(c.rect(21, 20, 6, 4) | c.rect(23, 24, 1, 3), CREAM)
    c.darken(c.rect(22, 20, 1, 4) | c.rect(24, 20, 1, 4))
    c.solid(c.rect(21, 27, 6, 5), WOOD, cylinder, lined=True)
    c.flat(c.rect(21, 29, 6, 1), STEEL, SHADOW)
    _roof(c, c.polygon((12, 5), (36, 5), (43, 17), (5, 17)), 5, BLUE)
    return c


def chest() -> Canvas:
    c = Canvas(32, 32)
    box = c.rect(4, 14, 24, 13) | (c.ellipse(16, 14, 12, 7, power=4) & (c.y < 15))
    c.solid(box, WOOD)
    c.flat(c.rect(5, 9, 22, 2), WOOD, LIGHT)
    c.darken(box & ((c.y > 16) | (c.y // 1 == 12)))
    c.darken(c.rect(4, 21, 24, 1))
    c.solid(box & (c.rect(6, 0, 3, 32) | c.rect(23, 0, 3, 32) | c.rect(0, 25, 32, 2) | c.rect(0, 14, 32, 2)), GOLD)
    c.flat(c.rect(4, 16, 24, 1), WOOD, LINE)
    c.solid(c.ellipse(16, 17.5, 3, 3.6, power=3), GOLD, lined=True)
    c.flat(c.stencil("## ## #.", 15, 16), GOLD, LINE)
    return c


def barrel() -> Canvas:
    c = Canvas(32, 32)
    staves = c.ellipse(16, 17, 10, 17) & (c.ellipse(16, 24, 10, 5) | c.rect(0, 8, 32, 16))
    c.solid(staves, WOOD, cylinder)
    c.darken(staves & ((c.x - 1) % 4 < 1) & shrink(staves))
    for y in (11, 21):
        hoop = staves & rim(c.ellipse(16, y, 11, 4.4), 0, 2) & (c.y > y)
        c.solid(hoop, STONE, lambda _: cylinder(staves))
    c.flat(c.ellipse(16, 7.5, 8.4, 3.6), WOOD, LIGHT)
    c.flat(c.ellipse(16, 7.5, 6.5, 2.5), WOOD, DEEP)
    c.flat(c.ellipse(16, 7.5, 6.5, 2.5) & c.ellipse(17, 8.5, 6.5, 2.5), WOOD, BASE)
    c.darken(c.rect(14, 6, 1, 4) | c.rect(18, 6, 1, 4))
    return c


def crate() -> Canvas:
    c = Canvas(32, 32)
    front, panel = c.rect(6, 10, 20, 18), c.rect(9, 13, 14, 12)
    c.flat(c.rect(6, 5, 20, 5), WOOD, LIGHT)
    c.darken(c.rect(8, 7, 16, 1) | c.rect(8, 5, 1, 4) | c.rect(23, 5, 1, 4))
    c.solid(front, WOOD)
    c.flat(c.rect(6, 10, 20, 1), WOOD, SHADOW)
    c.flat(panel, WOOD, SHADOW)
    c.darken(panel & ((c.x % 4 < 1) | rim(panel, -1, -1)))
    brace = panel & (abs(c.x + c.y - 35) < 2.5)
    c.darken(panel & shift(brace, 0, 1))
    c.flat(brace, WOOD)
    c.flat(rim(brace, -1, 0), WOOD, LIGHT)
    c.flat(c.dots((7, 11), (24, 11), (7, 26), (24, 26)), STONE, DEEP)
    return c


def sign() -> Canvas:
    c = Canvas(32, 32)
    c.solid(c.rect(13, 3, 4, 26), BARK, cylinder)
    board = c.polygon((4, 6), (23, 6), (29, 11.5), (23, 17), (4, 17), (4, 13), (7, 12), (4, 11))
    c.darken(shift(board, 0, 3), 2)
    c.solid(board, WOOD, lined=True)
    c.flat(c.stencil("###.#..#.#..# .#..##.#.##.# .#..#.##.#.## .#..#..#.#..# ###.#..#.#..#", 9, 9), WOOD, DEEP)
    for x in (9, 16):
        c.solid(c.stencil("#...# .#.#. .###.", x, 26), LEAF)
    return c

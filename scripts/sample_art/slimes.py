"""Slimes for the kind `layers`: grey jelly for a ramp to colour, and what goes in it and on it."""
from pathlib import Path

import numpy as np

from .files import write_png
from .shapes import Grid, Mask, Pixels, rim, ring, shift

SIDE = 32
FLOOR = 29
GRID = Grid(SIDE, SIDE)
# The half width and the height of the body in each frame of the wobble.
WOBBLE = [(11, 17), (12, 15), (11, 17), (10, 19)]
INK = (46, 34, 58, 255)
WHITE = (255, 255, 255, 255)

FACES = ["""
    .o#......o#.
    .##......##.
    .##.#..#.##.
    pp...##...pp
""", """
    ............
    #..#....#..#
    .##......##.
    pp...##...pp
""", """
    ##........##
    .###....###.
    .o#..##..o#.
    ....#..#....
"""]
CROWN = """
    y...y...y
    yy.yyy.yy
    yyyyryyyy
    ddddddddd
"""
SPROUT = """
    .ll....ll
    llgg..lgg
    .ggg.ggg.
    ....g....
    ....g....
"""
COLOURS = {"#": INK, "o": WHITE, "p": (255, 130, 150, 170), "y": (255, 214, 92, 255), "d": (214, 146, 52, 255),
           "r": (226, 70, 90, 255), "g": (72, 160, 84, 255), "l": (150, 214, 104, 255)}


def painted(*coats: tuple[Mask, tuple[int, int, int, int]]) -> Pixels:
    pixels = np.zeros((SIDE, SIDE, 4), np.uint8)
    for mask, colour in coats:
        pixels[mask] = colour
    return pixels


def stencilled(picture: str, left: int, top: int, outlined: bool = False) -> Pixels:
    coats = [(GRID.stencil(picture, left, top, letter), colour) for letter, colour in COLOURS.items()]
    outline = ring(GRID.stencil(picture, left, top, "".join(COLOURS))) if outlined else GRID.empty()
    return painted((outline, INK), *coats)


def body(half: int, height: int) -> Mask:
    dome = GRID.ellipse(16, FLOOR - 5, half, height - 5) & (GRID.y < FLOOR - 5)
    return dome | (GRID.ellipse(16, FLOOR - 5, half, 5, 3) & (GRID.y > FLOOR - 5))


def jelly(half: int, height: int) -> Pixels:
    shape = body(half, height)
    lit = shape & shift(shape, 1, 1) & GRID.ellipse(14, FLOOR - height + 4, half - 3, 5)
    tones = [(shape, 170), (lit, 255), (shape & ~shift(shape, -2, -3), 85), (rim(shape, 0, 1), 0)]
    return painted(*((mask, (grey, grey, grey, 255)) for mask, grey in tones))


def lines(half: int, height: int) -> Pixels:
    top = FLOOR - height
    return painted((ring(body(half, height)), INK), (GRID.dots((11, top + 4), (12, top + 3), (13, top + 3)), WHITE))


def write(folder: Path) -> None:
    rows = [np.hstack([draw(*frame) for frame in WOBBLE]) for draw in (jelly, lines)]
    write_png(folder / "body.png", np.vstack(rows))
    write_png(folder / "faces.png", np.hstack([stencilled(face, 11, 20) for face in FACES]))
    write_png(folder / "crown.png", stencilled(CROWN, 12, 9, outlined=True))
    write_png(folder / "sprout.png", stencilled(SPROUT, 12, 7, outlined=True))
    spots = [GRID.ellipse(x, y, r, r) for x, y, r in [(22, 16, 2.6), (7, 25, 2.4), (26, 23, 1.8), (17, 15, 1.2)]]
    write_png(folder / "spots.png", painted(*((spot, WHITE) for spot in spots)))
    write_png(folder / "shadow.png", painted((GRID.ellipse(16, FLOOR, 13, 2.4), INK)))
    write_png(folder / "blob.png", jelly(*WOBBLE[0]) | painted((body(*WOBBLE[0]), (128, 128, 128, 255))))
    write_png(folder / "blob_lines.png", lines(*WOBBLE[0]) | stencilled(FACES[0], 10, 20))

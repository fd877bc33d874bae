"""Hats of the four formats, and the dumpling that wears them."""
from collections.abc import Callable
from pathlib import Path

import numpy as np

from .canvas import Canvas
from .files import write_png
from .palette import CREAM, FIRE, GOLD, LEAF, RED, STEEL, VIOLET, WHITE, WOOD, colour, ramp
from .shading import DEEP, LIGHT, LINE, cylinder, sphere
from .shapes import Pixels

SIDE, ROWS, FRAMES = 32, 16, 19
BOUNCE = {2: 1, 7: 1, 12: 1, 16: -1}
GREY = ramp("383838 808080 b0b0b0 e0e0e0 ffffff")
BLUSH = colour("f59a8c")

# Paints a frame's base and its team overlay. The top of the wearer's head is at y = 15.
Painter = Callable[[Canvas, Canvas, int], None]


def dumpling(frame: int) -> Pixels:
    c, dy = Canvas(SIDE, SIDE), BOUNCE.get(frame, 0)
    c.solid(c.ellipse(11, 29, 3, 2) | c.ellipse(21, 29, 3, 2), WOOD)
    c.solid(c.ellipse(16, 19.5 + dy / 2, 11 + dy / 2, 9.5 - dy / 2, 2.3), CREAM, sphere, lined=True)
    for x in (11, 19):
        if frame == 10:
            c.flat(c.rect(x, 20, 2, 1), CREAM, LINE)
        else:
            c.flat(c.rect(x, 18 + dy, 2, 3), CREAM, LINE)
            c.ink(c.dots((x, 18 + dy)), WHITE)
    c.ink(c.rect(8, 21 + dy, 3, 1) | c.rect(21, 21 + dy, 3, 1), BLUSH)
    c.flat(c.stencil("#..# .##.", 14, 22 + dy), CREAM, LINE)
    return c.finish()


def toadstool(c: Canvas, _team: Canvas, _frame: int) -> None:
    cap = c.ellipse(16, 18, 13, 11) & (c.y < 19)
    c.solid(c.ellipse(16, 18, 11, 2), CREAM)
    c.solid(cap, RED, sphere)
    spots = c.ellipse(11, 12, 2.2, 1.8) | c.ellipse(20, 11, 2, 1.4) | c.ellipse(24, 16, 2, 1.5)
    c.flat(cap & (spots | c.ellipse(15.5, 16, 1.6, 1.2) | c.ellipse(6, 16, 1.2, 1.2)), CREAM, LIGHT)


def wizard(c: Canvas, _team: Canvas, _frame: int) -> None:
    c.solid(c.ellipse(16, 18, 13, 2.4), VIOLET)
    cone = c.stroke((16, 16, 7), (16, 9, 3.6), (19, 4.5, 2), (24, 5, 0.9)) & (c.y < 18)
    c.solid(cone, VIOLET, cylinder)
    c.solid(cone & (c.y > 15), GOLD, cylinder)
    c.flat(c.stencil(".#. ### .#.", 15, 9), GOLD, LIGHT)


def bobble(c: Canvas, team: Canvas, _frame: int) -> None:
    c.solid(c.ellipse(16, 6, 3, 3), CREAM, sphere)
    cuff = c.ellipse(16, 18, 11, 2.4, 5)
    c.solid(cuff, CREAM)
    c.darken(cuff & (c.x.astype(int) % 3 == 0))
    wool = team.ellipse(16, 16, 9.5, 7) & (team.y < 15)
    team.solid(wool, GREY, sphere)
    team.flat(wool & (team.y.astype(int) == 12 + team.x.astype(int) // 2 % 2), GREY, DEEP)


def candle(c: Canvas, _team: Canvas, frame: int) -> None:
    y, sway = BOUNCE.get(frame, 0), (0, 1, 1, 0, -1, -1)[frame % 6]
    c.solid(c.ellipse(16, 16 + y, 8, 2), GOLD)
    c.solid(c.rect(13, 10 + y, 6, 6), LEAF, cylinder, lined=True)
    c.solid(c.stroke((16, 6.5 + y, 2.2), (16 + 1.4 * sway, 3 + y, 0.8)), FIRE)
    c.flat(c.rect(15, 6 + y, 2, 2), FIRE, LIGHT)


def propeller(c: Canvas, team: Canvas, frame: int) -> None:
    y, reach = BOUNCE.get(frame, 0), (4.5, 3, 1.2, 3)[frame % 4]
    c.solid(c.rect(15, 7 + y, 2, 5), STEEL)
    c.solid(c.ellipse(16 - reach, 6 + y, reach, 1.3) | c.ellipse(16 + reach, 6 + y, reach, 1.3), GOLD)
    c.solid(c.rect(15, 5 + y, 2, 2), RED)
    c.solid(c.ellipse(24, 19 + y, 6, 1.3), GOLD)
    dome = team.ellipse(16, 19 + y, 10, 7.5) & (team.y < 19 + y)
    team.solid(dome, GREY, sphere)
    team.darken(dome & team.ellipse(16, 19 + y, 3.5, 8))


# Each with its number of frames.
HATS: dict[str, tuple[Painter, int]] = {"toadstool": (toadstool, 1), "wizard": (wizard, 1), "bobble": (bobble, 1),
                                        "candle": (candle, FRAMES), "propeller": (propeller, FRAMES)}


def laid_out(frames: list[Pixels]) -> Pixels:
    """One frame as it is, or an animation down two columns."""
    if len(frames) == 1:
        return frames[0]
    cells = frames + [np.zeros_like(frames[0])] * (2 * ROWS - len(frames))
    return np.hstack([np.vstack(cells[:ROWS]), np.vstack(cells[ROWS:])])


def hat_sheet(paint: Painter, count: int) -> Pixels:
    frames = [(Canvas(SIDE, SIDE), Canvas(SIDE, SIDE)) for _ in range(count)]
    for number, (base, team) in enumerate(frames):
        paint(base, team, number)
    left, right = (laid_out([canvas.finish() for canvas in half]) for half in zip(*frames))
    return np.hstack([left, right]) if right.any() else left


def write(folder: Path) -> None:
    write_png(folder / "Idle.png", laid_out([dumpling(frame) for frame in range(FRAMES)]))
    for name, (paint, count) in HATS.items():
        write_png(folder / "Hats" / f"{name}.png", hat_sheet(paint, count))

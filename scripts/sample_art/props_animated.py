"""Looping props. Each function draws one frame, counted from 0."""
import math

import numpy as np

from .canvas import Canvas
from .palette import BARK, CLOTH, FIRE, GOLD, STONE, WOOD
from .shading import BASE, DEEP, LIGHT, SHADOW, cylinder, sphere
from .shapes import rim, shift, shrink

FRAMES = 6


def torch(frame: int) -> Canvas:
    c = Canvas(24, 40)
    phase = frame * math.tau / FRAMES
    c.solid(c.polygon((9.6, 22), (14.4, 22), (13.4, 37), (10.6, 37)), WOOD, cylinder)
    for tone, radius, height in ((DEEP, 5, 13), (SHADOW, 4, 10.5), (BASE, 3, 7), (LIGHT, 1.7, 3)):
        height *= 1 + 0.1 * math.sin(2 * phase)
        spine = [(12 + 2.2 * t * math.sin(phase - 4 * t) * height / 13, 18 - height * t, radius * (1 - t) ** 0.9 + 0.4)
                 for t in (0, 0.25, 0.5, 0.75, 1)]
        c.flat(c.stroke(*spine) & (c.y < 22), FIRE, tone)
    c.flat(c.dots((6 if frame < 3 else 18, 9 - 3 * (frame % 3))), FIRE, BASE)
    c.solid(c.rect(7, 21, 10, 2) | c.rect(8, 23, 8, 1) | c.rect(9, 24, 6, 1), STONE, cylinder)
    c.solid(c.rect(10, 30, 4, 2), STONE, cylinder)
    return c


def coin(frame: int) -> Canvas:
    c = Canvas(20, 20)
    half, lean = ((7, 0), (5, -1), (3, -1), (1, -1), (3, 1), (5, 1))[frame]
    face = c.ellipse(10 + lean, 10, half, 7, power=2 if half > 1 else 6)
    for step in (1, 2):
        c.flat(shift(face, -lean * step, 0), GOLD, DEEP if lean < 0 else LIGHT)
    c.solid(face, GOLD)
    if half > 1:
        hollow = shrink(shrink(face))
        c.flat(rim(hollow, -1, 0) | rim(hollow, 0, -1), GOLD, SHADOW)
    if half > 3:
        star = abs(c.x - 10 - lean) / half * 7 + abs(c.y - 10) * 0.75 < 3.2
        c.flat(shift(star, 1, 1), GOLD, SHADOW)
        c.flat(star, GOLD, LIGHT)
    return c


def banner(frame: int) -> Canvas:
    c = Canvas(48, 56)
    out = c.x - 10
    wave = out * 0.27 - frame * math.tau / FRAMES
    down = c.y - 18 - np.round(np.sin(wave) * np.minimum(out / 7, 2))
    cloth = (out > 0) & (abs(down) < 8) & (out < 26 + abs(down))
    c.flat(cloth, CLOTH)
    c.flat(cloth & (np.cos(wave + down * 0.06) < -0.75), CLOTH, LIGHT)
    c.flat(cloth & (np.cos(wave + down * 0.06) > 0.45), CLOTH, SHADOW)
    c.darken(rim(cloth, 0, 2))
    emblem = abs(out - 12.5) + abs(down)
    c.flat((emblem < 5) & (emblem > 2), GOLD)
    c.darken((emblem < 5) & (emblem > 2) & (np.cos(wave) > 0.45))
    c.solid(c.rect(7, 7, 3, 43), BARK, cylinder)
    c.solid(c.rect(7, 11, 4, 2) | c.rect(7, 23, 4, 2), GOLD)
    c.solid(c.ellipse(8.5, 5.5, 2.5, 2.5), GOLD, sphere)
    c.solid(c.ellipse(8.5, 52, 6, 5) & (c.y < 53), STONE, sphere)
    return c

"""Writes each body's frames and its raw items, laid out as an image generator returns them."""
import colorsys
import random
from pathlib import Path

import numpy as np

from .character_body import draw
from .character_items import ITEMS, PlumedHelmet
from .character_rig import BUILDS, DIRECTIONS, JUMP, OUTLINE, WALK_FRAMES, Rig
from .files import write_png
from .palette import Ramp, ramp
from .shapes import Pixels

STAND_IN = ramp(f"{OUTLINE} 0d6416 149020 22c42c 62ec58")
HUE_DRIFT_DEGREES = 7
BRIGHTNESS_DRIFT = 0.06


def _drifted_green(seed: str) -> Ramp:
    """A generator never returns quite the same green twice."""
    chance = random.Random(seed)
    turn = chance.uniform(-HUE_DRIFT_DEGREES, HUE_DRIFT_DEGREES) / 360
    gain = 1 + chance.uniform(-BRIGHTNESS_DRIFT, BRIGHTNESS_DRIFT)
    shades = [STAND_IN[0]]
    for shade in STAND_IN[1:]:
        hue, saturation, value = colorsys.rgb_to_hsv(*shade)
        red, green, blue = colorsys.hsv_to_rgb(hue + turn, saturation, min(value * gain, 255))
        shades.append((round(red), round(green), round(blue)))
    return tuple(shades)


def write(folder: Path) -> None:
    frames = [(direction, step) for direction in DIRECTIONS for step in (None, *range(WALK_FRAMES))]
    for body, build in BUILDS.items():
        for index, (direction, step) in enumerate(frames):
            rig = Rig(build, direction, step)
            base = f"rotations/{direction}" if step is None else f"walk4/{direction}/frame_{step}"
            write_png(folder / body / f"{base}.png", draw(rig))
            for name, item in ITEMS.items():
                pixels = draw(rig, item, _drifted_green(f"{body}/{name}/{index}"))
                write_png(folder / body / "items" / name / f"frame_{index}.png", pixels)


def _on_mannequin(rig: Rig) -> Pixels:
    """The helmet on a body that is all green, as `generate` sends it for an item in its own colours."""
    bare, dressed = draw(rig), draw(rig, PlumedHelmet)
    light = bare[..., :3] @ np.array([299, 587, 114]) // 1000
    mannequin = np.dstack([96 * light ** 2 // 255 ** 2, 64 + 191 * light // 255, 96 * light ** 2 // 255 ** 2,
                           bare[..., 3]]) * (bare[..., 3:] > 0)
    return np.where((dressed == bare).all(axis=2, keepdims=True), mannequin, dressed).astype(np.uint8)


def write_heroes(folder: Path) -> None:
    """One body that also jumps, whose items' folders are laid out as its own is."""
    body, build = folder / "scout", BUILDS["scout"]
    for direction in DIRECTIONS:
        rigs = {f"rotations/{direction}": Rig(build, direction, None)}
        rigs |= {f"animations/walk/{direction}/frame_{n}": Rig(build, direction, n) for n in range(WALK_FRAMES)}
        rigs |= {f"animations/jump/{direction}/frame_{n}": Rig(build, direction, None, leap)
                 for n, leap in enumerate(JUMP)}
        for frame, rig in rigs.items():
            write_png(body / f"{frame}.png", draw(rig))
            write_png(body / f"items/hat_plumed/{frame}.png", _on_mannequin(rig))
            for name in ["shoes_boots", "top_jacket", "hair_long"]:
                write_png(body / f"items/{name}/{frame}.png", draw(rig, ITEMS[name], _drifted_green(f"{name}/{frame}")))

"""Writes each body's frames and its raw items, laid out as an image generator returns them."""
import colorsys
import random
from pathlib import Path

from .character_body import draw
from .character_items import ITEMS
from .character_rig import BUILDS, DIRECTIONS, OUTLINE, WALK_FRAMES, Rig
from .files import write_png
from .palette import Ramp, ramp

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

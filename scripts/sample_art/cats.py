"""Writes the cat as a sprites folder in ClanGen's format."""
from collections.abc import Callable
from pathlib import Path

import numpy as np

from .cat_masks import MASKS, Coverage, lines
from .cat_poses import CELL, POSES, Pose
from .cat_recipes import PALETTES, RECIPES, Json
from .files import write_json, write_png
from .palette import WHITE, Colour, colour
from .shapes import Mask, Pixels

COLUMNS, ROWS = 3, 2
MASKS_PER_ROW = 5
LINEART = colour("2a1c2e")


def _block(draw: Callable[[Pose], Mask | Coverage], ink: Colour) -> Pixels:
    """One cell per pose, in one colour."""
    alpha = np.zeros((ROWS * CELL, COLUMNS * CELL), np.uint8)
    for index, pose in enumerate(POSES.values()):
        top, left = index // COLUMNS * CELL, index % COLUMNS * CELL
        alpha[top:top + CELL, left:left + CELL] = np.round(draw(pose) * 255.0)
    return np.dstack([(alpha > 0) * channel for channel in ink] + [alpha]).astype(np.uint8)


def write(folder: Path) -> None:
    names = list(MASKS)
    rows = [names[start:start + MASKS_PER_ROW] for start in range(0, len(names), MASKS_PER_ROW)]
    strips = [np.hstack([_block(MASKS[name], WHITE) for name in row]) for row in rows]
    strips = [np.pad(strip, ((0, 0), (0, strips[0].shape[1] - strip.shape[1]), (0, 0))) for strip in strips]
    write_png(folder / "pelt_parts_masks.png", np.vstack(strips))
    write_png(folder / "lineart.png", _block(lines, LINEART))

    dicts = folder / "dicts"
    holes = [""] * (COLUMNS * ROWS - len(POSES))
    write_json(dicts / "pose_sprite_data.json",
               {"spritesheet": ["lineart"], "sheet_layout": [COLUMNS, ROWS], "poses": [*POSES, *holes]})
    write_json(dicts / "pelt_parts_masks_data.json", {"spritesheet": "pelt_parts_masks", "sprite_list": rows})
    write_json(dicts / "pelt_color_palettes.json", PALETTES)
    write_json(dicts / "pelt_to_recipe.json", {pelt: f"{pelt}Recipe" for pelt in RECIPES})
    for pelt, recipe in RECIPES.items():
        named: Json = {"name": f"{pelt}Recipe"}
        write_json(dicts / "pelt_recipes" / f"{pelt}.json", named | recipe)

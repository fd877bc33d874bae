"""Writes the cat as a sprites folder in ClanGen's format."""
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from .cat_clan import CLAN, TINTS, WHITE_TINTS
from .cat_masks import MASKS
from .cat_poses import CELL, POSES
from .cat_recipes import PALETTES, RECIPES, Json
from .cat_sheets import COLLAR, COLLAR_RAMPS, COLLAR_STYLE, POSE_SHEETS, SLOTS, TABLES, Cell, flat
from .files import write_json, write_png
from .shapes import Pixels

COLUMNS, ROWS = 3, 2
MASKS_PER_ROW = 5


def _block(draw: Cell) -> Pixels:
    """One cell per pose."""
    block = np.zeros((ROWS * CELL, COLUMNS * CELL, 4), np.uint8)
    for index, pose in enumerate(POSES.values()):
        top, left = index // COLUMNS * CELL, index % COLUMNS * CELL
        block[top:top + CELL, left:left + CELL] = draw(pose)
    return block


def _strip(cells: Iterable[Cell]) -> Pixels:
    return np.hstack([_block(draw) for draw in cells])


def write(folder: Path) -> None:
    for sheet, draw in POSE_SHEETS.items():
        write_png(folder / f"{sheet}.png", _block(draw))
    holes = [""] * (COLUMNS * ROWS - len(POSES))
    write_json(folder / "dicts/pose_sprite_data.json",
               {"spritesheet": list(POSE_SHEETS), "sheet_layout": [COLUMNS, ROWS], "poses": [*POSES, *holes]})
    _write_pelts(folder)
    _write_tables(folder)
    _write_collar(folder)
    write_json(folder / "dicts/tint.json", TINTS)
    write_json(folder / "dicts/white_patches_tint.json", WHITE_TINTS)
    write_json(folder / "clan.json", CLAN)


def _write_tables(folder: Path) -> None:
    for table, (sheet, cells) in TABLES.items():
        write_png(folder / f"{sheet}.png", _strip(cells.values()))
        row = dict.fromkeys(cells, SLOTS[sheet]) if sheet in SLOTS else list(cells)
        write_json(folder / f"dicts/{table}_sprite_data.json", {"spritesheet": sheet, "sprite_list": [row]})


def _write_collar(folder: Path) -> None:
    write_png(folder / "acc_collars.png", _block(COLLAR))
    palette = np.array([[(*shade, 255) for shade in ramp[2:4]] for ramp in COLLAR_RAMPS.values()], np.uint8)
    write_png(folder / f"palettes/acc_collars{COLLAR_STYLE}_palette.png", palette)
    write_json(folder / "dicts/collar_sprite_data.json",
               {"spritesheet": "acc_collars", "palette_map": True,
                "style_data": [{COLLAR_STYLE: list(COLLAR_RAMPS)[1:]}]})


def _write_pelts(folder: Path) -> None:
    names = list(MASKS)
    rows = [names[start:start + MASKS_PER_ROW] for start in range(0, len(names), MASKS_PER_ROW)]
    strips = [_strip(flat(MASKS[name]) for name in row) for row in rows]
    strips = [np.pad(strip, ((0, 0), (0, strips[0].shape[1] - strip.shape[1]), (0, 0))) for strip in strips]
    write_png(folder / "pelt_parts_masks.png", np.vstack(strips))

    dicts = folder / "dicts"
    write_json(dicts / "pelt_parts_masks_data.json", {"spritesheet": "pelt_parts_masks", "sprite_list": rows})
    write_json(dicts / "pelt_color_palettes.json", PALETTES)
    write_json(dicts / "pelt_to_recipe.json", {pelt: f"{pelt}Recipe" for pelt in RECIPES})
    for pelt, recipe in RECIPES.items():
        named: Json = {"name": f"{pelt}Recipe"}
        write_json(dicts / "pelt_recipes" / f"{pelt}.json", named | recipe)

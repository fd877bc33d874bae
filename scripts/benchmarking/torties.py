"""Seeded lists of random torties for a ClanGen sprites/ folder."""
import json
import random
from pathlib import Path
from typing import Any


def write_torties(sprites: Path, count: int, file: Path) -> None:
    """Writes cat by cat, since a child's peak memory starts from this process's."""
    def table(name: str) -> Any:
        return json.loads((sprites / "dicts" / f"{name}.json").read_text(encoding="utf-8-sig"))

    recipes = table("pelt_to_recipe")
    plain = [pelt for pelt, recipe in recipes.items() if recipe != recipes["Tortie"]]
    palettes = list(table("pelt_color_palettes"))
    choices = {
        "name": [pelt for pelt in recipes if pelt not in plain],
        "colour": palettes,
        "pose": [pose for pose in table("pose_sprite_data")["poses"] if pose],
        "tortie_base": plain,
        "tortie_pattern": plain,
        "tortie_colour": palettes,
        "tortie_marking": [name for row in table("tortie_patches_sprite_data")["sprite_list"] for name in row],
    }
    chance = random.Random(1)
    with file.open("w", encoding="utf-8") as out:
        for number in range(count):
            cat = {"id": f"cat{number}"} | {field: chance.choice(values) for field, values in choices.items()}
            out.write((",\n" if number else "[\n") + json.dumps(cat))
        out.write("\n]\n")

"""What each composer and each shader must give: seeded looks as `render` draws them, and variants as they are baked."""
import json
import random

import numpy as np
from PIL import Image

from project import REPOSITORY

VARIANTS = {"team_keys": ["#d43f62", "#74204a", "#a52a55"],
            "variants": {"night": {"team": "#3868d8", "tint": "#7080c0e0"},
                         "ghost": {"swap": {"#d43f62": "#00ff0080", "#74204a": "#00000000"}}}}
# Each look has a fault, and its message must hold the word.
WRONG_LOOKS = {"nobody": {"body": "nobody"}, "hat_none": {"body": "scout", "wear": {"hat_none": "#102030"}},
               "hair_long": {"body": "scout", "wear": {"hair_long": True}}}


def rgba(path):
    return np.asarray(Image.open(path).convert("RGBA"))


def random_look(section, dice):
    def color():
        # Multiples of 10 often land on a half, where rounding can go wrong.
        return "#" + bytes(dice.randrange(0, 256, dice.choice([1, 10])) for _ in range(3)).hex()

    body = dice.choice(sorted(section["bodies"]))
    look = {"body": body, "wear": {garment: color() for garment in ("top_tee", "bottom_shorts") if dice.random() < 0.5}}
    if dice.random() < 0.9:
        look["skin"] = color()
    for slot in dice.sample(section["slots"], len(section["slots"])):
        items = [item for item in section["bodies"][body]["items"] if section["items"][item]["slot"] == slot]
        if item := dice.choice(["", *items, *items]):
            look["wear"][item] = section["items"][item].get("colors") == "own" or color()
    return look


def bake_dolls(project, export):
    """Bakes the sample's two wardrobes with 50 seeded looks each, and writes jobs.json.

    Returns the picture that each job must give. One with moves mirrors a direction, and has an item in its own
    colours that hides another."""
    jobs, wanted = [], []
    for atlas in "characters", "heroes":
        rule = json.loads((REPOSITORY / f"rules/{atlas}.json").read_text())
        rule = {key: rule[key] for key in ("kind", "moves", "items") if key in rule}
        rule |= {"source": str(REPOSITORY / "art_src" / atlas)}
        project.rule(atlas, **rule, export=export, looks={"one": {"body": "scout"}})
        project.run("bake", atlas)
        section = project.manifest(atlas)["characters"]
        for seed in range(50):
            look = random_look(section, random.Random(seed))
            project.run("render", atlas, "--look", json.dumps(look), "-o", "look.png")
            # `render` puts the moves side by side.
            body, rest = section["bodies"][look["body"]], rgba(project.root / "look.png")
            for move in [move["name"] for move in section.get("moves", [])] or [""]:
                sheet, rest = np.split(rest, [body["cell"] * (body["moves"][move] if move else body)["columns"]], 1)
                jobs.append({"atlas": atlas, "look": look, "move": move})
                wanted.append(sheet)
    wrong = [{"atlas": "characters", "look": look, "move": ""} for look in WRONG_LOOKS.values()]
    project.write("jobs.json", json.dumps(jobs + wrong))
    return wanted


def bake_flag(project, export=(), folder="flag", **atlas):
    """Bakes the atlas "flag", whose variants are left to the game. Returns the art, and each variant as it is baked."""
    colors = [(0xd4, 0x3f, 0x62), (0x74, 0x20, 0x4a), (0xa5, 0x2a, 0x55), (0xd4, 0x3f, 0x63), (9, 200, 77)]
    art = np.array([[(*color, alpha) for color in colors] for alpha in (255, 255, 200, 90)], np.uint8)
    # A shader sees premultiplied pixels, so it can tell a colour from its neighbour only where it is opaque.
    art[2:, 3] = 0
    project.save(f"{folder}/flag.png", art)
    project.rule("flag", source=folder, atlas={"trim": False}, **VARIANTS)
    project.run("bake", "flag")
    baked = {name: project.stored("flag", f"flag@{name}") for name in VARIANTS["variants"]}
    project.rule("flag", source=folder, atlas=atlas, export=export, bake_variants=False, **VARIANTS)
    project.run("bake", "flag")
    return art, baked


def write_raw_sheets(project):
    """Puts beside each image a file with its width and height as 32-bit numbers, and then its pixels."""
    for path in project.out.rglob("*.png"):
        pixels = rgba(path)
        path.with_suffix(".png.raw").write_bytes(np.array(pixels.shape[1::-1], "<i4").tobytes() + pixels.tobytes())


def check_results(project, wanted, baked):
    """A composer has written results/N for job N, and results/NAME for each variant: the pixels, or its message."""
    for number, pixels in enumerate(wanted):
        assert (project.root / f"results/{number}").read_bytes() == pixels.tobytes(), f"job {number}"
    for number, word in enumerate(WRONG_LOOKS, len(wanted)):
        assert f'"{word}"' in (project.root / f"results/{number}").read_text()
    for name, pixels in baked.items():
        assert (project.root / f"results/{name}").read_bytes() == pixels.tobytes(), name

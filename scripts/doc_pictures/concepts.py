"""The picture of docs/concepts.md: image files, the page that holds them, and a line of the manifest."""
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw

from doc_pictures import BACKGROUND, ROOT

FILES = ["loot/sword", "loot/coin_1", "nature/mushrooms", "village/well", "village/barrel"]
SCALE = 3
INK, MARK, PAPER = (30, 36, 30), (200, 30, 60), (236, 242, 230)


def put(picture: Image.Image, image: Image.Image, x: int, y: int) -> Image.Image:
    large = image.convert("RGBA").resize((image.width * SCALE, image.height * SCALE), Image.NEAREST)
    ImageDraw.Draw(picture).rectangle((x - 1, y - 1, x + large.width, y + large.height), PAPER, INK)
    picture.alpha_composite(large, (x, y))
    return large


def draw() -> None:
    with tempfile.TemporaryDirectory() as folder:
        art, atlas = Path(folder, "art"), Path(folder, "atlas")
        art.mkdir()
        for file in FILES:
            shutil.copy(ROOT / f"art_src/props/{file}.png", art)
        subprocess.run([ROOT / "build/spritebake", "pack", art, "-o", atlas], check=True, stdout=subprocess.DEVNULL)
        sources = {file.stem: Image.open(file).copy() for file in sorted(art.iterdir())}
        page = Image.open(atlas / "page-0.png").convert("RGBA")
        entry = json.loads((atlas / "manifest.json").read_text())["sprites"]["sword"]

    top = 52 + SCALE * max(image.height for image in sources.values()) + 30
    width = 16 + sum(SCALE * image.width + 24 for image in sources.values())
    picture = Image.new("RGBA", (max(width, SCALE * page.width + 260), top + SCALE * page.height + 16), BACKGROUND)
    pen = ImageDraw.Draw(picture)
    pen.text((16, 8), "art_src/props/: each file is a sprite", INK)
    x = 16
    for name, image in sources.items():
        pen.text((x, 28), name, MARK if name == "sword" else INK)
        x += put(picture, image, x, 42).width + 24

    pen.text((16, top - 18), "out/props/: the atlas, with a page and a manifest", INK)
    right = 16 + put(picture, page, 16, top).width + 24
    left, upper = 16 + SCALE * entry["x"], top + SCALE * entry["y"]
    pen.rectangle((left, upper, left + SCALE * entry["w"], upper + SCALE * entry["h"]), outline=MARK)
    lines = [f'  "{key}": {entry[key]}' for key in ["page", "x", "y", "w", "h", "offset", "size"]]
    pen.text((right, top), '"sword": {\n' + ",\n".join(lines) + "\n}", MARK)
    picture.convert("RGB").save(ROOT / "docs/images/concepts.png", optimize=True)

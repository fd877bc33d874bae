"""The pictures of docs/hats.md."""
import subprocess
import tempfile
from pathlib import Path

from PIL import Image

from doc_pictures import ROOT, render, save

HATS = ["toadstool", "wizard", "bobble/red", "bobble/blue", "bobble/green", "candle", "propeller/teal",
        "propeller/purple", "propeller/orange"]


def template() -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "guide.png")
        subprocess.run([ROOT / "build/spritebake", "hat", "template", "animated-team", "--on",
                        ROOT / "art_src/hats/Idle.png", "-o", file], check=True, stdout=subprocess.DEVNULL)
        return Image.open(file).convert("RGBA")


def draw() -> None:
    save("hats", [[render("hats", f"{hat}/0") for hat in HATS],
                  [render("hats", f"propeller/red/{frame}") for frame in range(9)]])
    save("hat-template", [[template().crop((0, 0, 128, 128))]])

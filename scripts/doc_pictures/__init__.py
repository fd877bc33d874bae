"""What the topics share. They draw with build/spritebake, so run scripts/build first."""
import subprocess
import tempfile
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
MARGIN = 8
BACKGROUND = (198, 216, 184, 255)


def render(*arguments: str) -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "picture.png")
        subprocess.run([ROOT / "build/spritebake", "-C", ROOT, "render", *arguments, "-o", file],
                       check=True, stdout=subprocess.DEVNULL)
        return Image.open(file).convert("RGBA")


def trimmed(image: Image.Image) -> Image.Image:
    return image.crop(image.getbbox())


def save(name: str, rows: list[list[Image.Image]], scale: int = 2) -> None:
    """Writes docs/images/NAME.png, with each row spread over the width and standing on one line."""
    width = max(sum(image.width + MARGIN for image in row) for row in rows) + MARGIN
    heights = [max(image.height for image in row) + MARGIN for row in rows]
    picture = Image.new("RGBA", (width, sum(heights) + MARGIN), BACKGROUND)
    floor = 0
    for row, height in zip(rows, heights):
        floor += height
        gap = (width - 2 * MARGIN - sum(image.width for image in row)) / max(len(row) - 1, 1)
        x = float(MARGIN)
        for image in row:
            picture.alpha_composite(image, (round(x), floor - image.height))
            x += image.width + gap
    path = ROOT / f"docs/images/{name}.png"
    picture = picture.resize((picture.width * scale, picture.height * scale), Image.NEAREST)
    picture.convert("RGB").save(path, optimize=True)
    print(f"wrote {path}")

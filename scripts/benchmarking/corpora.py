"""Games' art from Debian's packages, and edits to it."""
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

HOME = Path.home() / ".cache/spritebake-corpora"
PACKAGES = {
    "Wesnoth": ("wesnoth-1.16-data", "usr/share/games/wesnoth/1.16/data/core/images/units"),
    "Hedgewars": ("hedgewars-data", "usr/share/games/hedgewars/Data/Graphics"),
    "Pingus": ("pingus-data", "usr/share/games/pingus/data/images"),
    "SuperTux": ("supertux-data", "usr/share/games/supertux2/images/creatures"),
    "Frozen Bubble": ("frozen-bubble-data", "usr/share/games/frozen-bubble/gfx/pinguins"),
    "LinCity": ("lincity-ng-data", "usr/share/games/lincity-ng/images/tiles"),
}


def corpus(game: str) -> Path:
    """Unpacked once from the package, which is not installed."""
    package, inside = PACKAGES[game]
    folder = HOME / game.lower()
    if not folder.exists():
        HOME.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=HOME) as work:
            if subprocess.run(["apt-get", "download", package], cwd=work, stdout=sys.stderr).returncode:
                sys.exit(f"error: cannot download {package}; run `apt-get update`, or name a folder with --sprites")
            subprocess.run(["dpkg", "-x", next(Path(work).glob("*.deb")), work], check=True)
            Path(work, inside).rename(folder)
    return folder


def pngs_in(folder: Path) -> list[Path]:
    return sorted(folder.rglob("*.png"))


def copy_files(files: list[Path], source: Path, target: Path) -> list[Path]:
    copies = [target / file.relative_to(source) for file in files]
    for file, copy in zip(files, copies):
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    return copies


def first_visible(image: Image.Image) -> tuple[int, int]:
    """The place of an RGBA image's first visible pixel, or of its first pixel if it is blank."""
    index = next((index for index, alpha in enumerate(image.getchannel("A").tobytes()) if alpha > 0), 0)
    return index % image.width, index // image.width


def repainted(image: Image.Image, number: int) -> Image.Image:
    """Gives the first visible pixel another colour for each number, which keeps the trim box."""
    image = image.convert("RGBA")
    image.putpixel(first_visible(image), (number % 256, number // 256, 1, 255))
    return image


def grown(image: Image.Image, number: int) -> Image.Image:
    """Makes the trim box larger for each number."""
    image = image.convert("RGBA").crop((0, 0, image.width + 4 * (number + 1), image.height + 4 * (number + 1)))
    image.putpixel((image.width - 1, image.height - 1), (0, 0, 0, 255))
    return image

"""How soon `watch` publishes a save, and whether its memory grows."""
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image

from benchmarking.bakes import ATLAS, SETTLE_SECONDS, write_rule
from benchmarking.figures import Rows, Setup

SMALL_PROJECT = 200
SAVES = 1000
WARM_UP_SAVES = 100

Edit = Callable[[int], Image.Image]


class Watch:
    """Saves one sprite of a project that is being watched."""

    def __init__(self, process: "subprocess.Popen[str]", sprite: Path) -> None:
        self.process = process
        self.sprite = sprite

    def wait_for(self, text: str) -> None:
        for line in self.process.stdout or []:
            if text in line:
                return
            if f"{ATLAS}: failed" in line:
                break
        sys.exit("error: watch failed or ended, so the times mean nothing")

    def save(self, image: Image.Image) -> float:
        """The seconds until the bake's line, which is printed once the manifest is in place."""
        image.save(self.sprite)
        start = time.perf_counter()
        self.wait_for("written")
        return time.perf_counter() - start

    def latency(self, edit: Edit, runs: int) -> str:
        seconds = []
        for number in range(runs):
            time.sleep(SETTLE_SECONDS)
            seconds.append(self.save(edit(number)))
        return f"{1000 * statistics.median(seconds):,.0f} ms"

    def memory(self) -> str:
        kibibytes = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[0]
        return f"{int(kibibytes) / 1024:.1f} MiB"


@contextmanager
def watching(setup: Setup, sprites: Path, files: list[Path]) -> Iterator[tuple[Watch, Path]]:
    with tempfile.TemporaryDirectory(prefix="spritebake-benchmark-") as folder:
        project = Path(folder)
        copies = [project / "art_src" / file.relative_to(sprites) for file in files]
        for file, copy in zip(files, copies):
            os.makedirs(copy.parent, exist_ok=True)
            shutil.copyfile(file, copy)
        write_rule(project, {"kind": "sprites", "source": "art_src"})
        time.sleep(SETTLE_SECONDS)
        command = ["watch" if word == "bake" else word for word in setup.command if word != "--json"]
        with subprocess.Popen(command, cwd=project, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                              text=True) as process:
            try:
                watch = Watch(process, copies[len(copies) // 2])
                watch.wait_for("watching")
                yield watch, project
            finally:
                process.terminate()


def repainting(sprite: Path) -> Edit:
    """Gives one visible pixel another colour for each number, which keeps the trim box."""
    image = Image.open(sprite).convert("RGBA")
    y, x = divmod(next(index for index, pixel in enumerate(image.getdata()) if pixel[3] > 0), image.width)

    def edit(number: int) -> Image.Image:
        image.putpixel((x, y), (number % 256, number // 256, 1, 255))
        return image
    return edit


def growing(sprite: Path) -> Edit:
    """Makes the trim box larger for each number."""
    image = Image.open(sprite).convert("RGBA")

    def edit(number: int) -> Image.Image:
        grown = image.crop((0, 0, image.width + 4 * (number + 1), image.height + 4 * (number + 1)))
        grown.putpixel((grown.width - 1, grown.height - 1), (0, 0, 0, 255))
        return grown
    return edit


def watch_figures(setup: Setup, sprites: Path) -> Rows:
    files = sorted(sprites.rglob("*.png"))
    few = files[:SMALL_PROJECT]
    with watching(setup, sprites, few) as (watch, _):
        repaint = repainting(watch.sprite)
        yield f"`watch`, {len(few):,} sprites: a repaint", watch.latency(repaint, setup.runs)
        sizes = []
        for number in range(1, SAVES + 1):
            watch.save(repaint(setup.runs + number))
            if number in (WARM_UP_SAVES, SAVES):
                sizes.append(watch.memory())
        yield f"Its memory after {WARM_UP_SAVES} and {SAVES:,} saves", ", ".join(sizes)

    with watching(setup, sprites, files) as (watch, project):
        title = f"`watch`, {len(files):,} sprites"
        yield f"{title}: a repaint", watch.latency(repainting(watch.sprite), setup.runs)
        yield f"{title}: one grows", watch.latency(growing(watch.sprite), setup.runs)
        subprocess.run([setup.command[0], "pin", ATLAS], cwd=project, stdout=subprocess.DEVNULL, check=True)
        watch.wait_for("written")  # provenance.json now lists the lock
        yield f"{title}: one grows, pinned", watch.latency(growing(watch.sprite), setup.runs)

"""How soon `watch` publishes a save, and whether its memory grows."""
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image

from benchmarking.bakes import ATLAS, SETTLE_SECONDS, Rows, Setup, temporary_project, write_rule
from benchmarking.corpora import copy_files, grown, pngs_in, repainted

SMALL_PROJECT = 200
SAVES = 1000
WARM_UP_SAVES = 100

Edit = Callable[[Image.Image, int], Image.Image]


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
        seconds, image = [], Image.open(self.sprite).copy()
        for number in range(runs):
            time.sleep(SETTLE_SECONDS)
            seconds.append(self.save(edit(image, number)))
        return f"{1000 * statistics.median(seconds):,.0f} ms"

    def memory(self) -> str:
        kibibytes = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[0]
        return f"{int(kibibytes) / 1024:.1f} MiB"


@contextmanager
def watching(setup: Setup, sprites: Path, files: list[Path]) -> Iterator[tuple[Watch, Path]]:
    with temporary_project() as project:
        copies = copy_files(files, sprites, project / "art_src")
        write_rule(project, {"kind": "sprites", "source": "art_src"})
        time.sleep(SETTLE_SECONDS)
        command = [word for word in setup.command("watch") if word != "--json"]
        with subprocess.Popen(command, cwd=project, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                              text=True) as process:
            try:
                watch = Watch(process, copies[len(copies) // 2])
                watch.wait_for("watching")
                yield watch, project
            finally:
                process.terminate()


def watch_figures(setup: Setup, sprites: Path) -> Rows:
    files = pngs_in(sprites)
    few = files[:SMALL_PROJECT]
    with watching(setup, sprites, few) as (watch, _):
        yield f"`watch`, {len(few):,} sprites: a repaint", watch.latency(repainted, setup.runs)
        sizes = []
        for number in range(1, SAVES + 1):
            watch.save(repainted(Image.open(watch.sprite), setup.runs + number))
            if number in (WARM_UP_SAVES, SAVES):
                sizes.append(watch.memory())
        yield f"Its memory after {WARM_UP_SAVES} and {SAVES:,} saves", ", ".join(sizes)

    with watching(setup, sprites, files) as (watch, project):
        title = f"`watch`, {len(files):,} sprites"
        yield f"{title}: a repaint", watch.latency(repainted, setup.runs)
        yield f"{title}: one grows", watch.latency(grown, setup.runs)
        subprocess.run([setup.program, "pin", ATLAS], cwd=project, stdout=subprocess.DEVNULL, check=True)
        watch.wait_for("written")  # provenance.json now lists the lock
        yield f"{title}: one grows, pinned", watch.latency(grown, setup.runs)

"""The npm package beside the native program and its peers, and how soon a running game shows a save."""
import json
import os
import queue
import shutil
import signal
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlencode

from PIL import Image

from benchmarking.bakes import SETTLE_SECONDS, Rows, Setup, run, temporary_project, time_and_memory
from benchmarking.comparison import Figure, full_trial, project_with, side_by_side
from benchmarking.corpora import first_visible, pngs_in, repainted
from benchmarking.kinds import ROOT
from benchmarking.packers import Packer, read_spritebake

HERE = Path(__file__).parent
CHROMIUM = ["chromium", "--headless", "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--no-first-run",
            "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
# It only turns a hang into an error.
PATIENCE_SECONDS = 900


@contextmanager
def installed(tarball: Path) -> Iterator[Path]:
    """A node_modules folder with the package, and the Vite and PixiJS that it is tested with."""
    pinned = json.loads((ROOT / "npm/package.json").read_text())["devDependencies"]
    with temporary_project() as folder:
        (folder / "package.json").write_text("{}")
        subprocess.run(["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline", tarball,
                        *(f"{name}@{pinned[name]}" for name in ("vite", "pixi.js"))],
                       cwd=folder, stdout=sys.stderr, check=True)
        yield folder / "node_modules"


@dataclass(frozen=True)
class Printer:
    """The lines of a program that runs in the background. None follows the last."""
    name: str
    lines: "queue.Queue[str | None]"

    def wait_for(self, start: str) -> str:
        try:
            while (line := self.lines.get(timeout=PATIENCE_SECONDS)) is not None:
                if line.startswith(start):
                    return line
        except queue.Empty:
            pass
        sys.exit(f'error: {self.name} never printed "{start}", so the times mean nothing')


@contextmanager
def running(command: list[str], project: Path, stderr: int | None = None) -> Iterator[Printer]:
    with subprocess.Popen(command, cwd=project, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=stderr,
                          text=True, start_new_session=True) as process:
        printer = Printer(Path(command[0]).name, queue.Queue())

        def read() -> None:
            for line in process.stdout or []:
                printer.lines.put(line.strip())
            printer.lines.put(None)

        threading.Thread(target=read, daemon=True).start()
        try:
            yield printer
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)


def middle_sprite(project: Path) -> Path:
    files = pngs_in(project / "art_src")
    return files[len(files) // 2]


def save_seconds(printer: Printer, sprite: Path, runs: int, says_pixel: bool) -> float:
    """The median time from a repaint until the program prints "shown", with the new colour if it tells pixels."""
    seconds = []
    for number in range(runs):
        image = repainted(Image.open(sprite), number)
        color = " ".join(map(str, image.getpixel(first_visible(image))))
        time.sleep(SETTLE_SECONDS)
        while not printer.lines.empty():
            printer.lines.get()
        image.save(sprite)
        start = time.perf_counter()
        printer.wait_for(f"shown {color}" if says_pixel else "shown")
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def save_to_screen(node_modules: Path, art: Path, runs: int) -> float:
    with project_with(art) as project, temporary_project() as profile:
        shutil.copytree(HERE / "game", project, dirs_exist_ok=True)
        (project / "node_modules").symlink_to(node_modules)
        sprite = middle_sprite(project)
        x, y = first_visible(Image.open(sprite).convert("RGBA"))
        query = urlencode({"sprite": sprite.relative_to(project / "art_src").with_suffix(""), "x": x, "y": y})
        # Chromium refuses to start its sandbox as root.
        browser = [*CHROMIUM, *(["--no-sandbox"] if os.geteuid() == 0 else []), f"--user-data-dir={profile}"]
        with running([str(node_modules / ".bin/vite"), "dev"], project) as vite, \
                running([*browser, f"{vite.wait_for('http')}?{query}"], project, subprocess.DEVNULL):
            vite.wait_for("shown")
            return save_seconds(vite, sprite, runs, says_pixel=True)


def assetpack_rebuild(packer: Packer, art: Path, runs: int) -> float:
    with project_with(art) as project, running([*packer.command, "watch"], project) as watcher:
        watcher.wait_for("shown")
        return save_seconds(watcher, middle_sprite(project), runs, says_pixel=False)


def with_faults_apart(trial: Iterator[Figure]) -> Iterator[Figure]:
    """A peer's wrong sprites get a row of their own, since its users wait for it all the same."""
    figures = list(trial)
    for figure in figures:
        yield replace(figure, output=replace(figure.output, wrong_sprites=0))
    wrong = max(figure.output.wrong_sprites for figure in figures)
    yield Figure("wrong sprites", ("", 0), wrong, replace(figures[0].output, wrong_sprites=0))


def npm_packer(setup: Setup, node_modules: Path) -> Packer:
    return Packer("spritebake from npm", replace(setup, program=node_modules / ".bin/spritebake").command(),
                  read_spritebake)


def command_figures(setup: Setup, title: str, art: Path, packers: list[Packer], peer_runs: int) -> Rows:
    for_slow = replace(setup, runs=peer_runs)
    trials = [full_trial(packer, for_slow if packer.is_slow else setup, art) for packer in packers]
    yield from side_by_side(title, [with_faults_apart(trial) for trial in trials])
    yield "Node with an empty script", time_and_memory([run(["node", "-e", ""], art) for _ in range(setup.runs)])


def save_figures(setup: Setup, title: str, art: Path, packers: list[Packer], node_modules: Path,
                 peer_runs: int) -> Rows:
    ours = save_to_screen(node_modules, art, setup.runs)
    cells = [f"{1000 * ours:,.0f} ms"]
    for packer in packers[1:]:
        theirs = assetpack_rebuild(packer, art, peer_runs) if packer.name == "AssetPack" else None
        cells.append("" if theirs is None else f"{1000 * theirs:,.0f} ms ({theirs / ours:,.2f}×), to its files")
    yield f"{title}: a save, until the game in Chromium shows it", *cells

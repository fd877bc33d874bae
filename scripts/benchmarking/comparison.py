"""The rows in which spritebake stands beside its peers. A figure counts only if the output equals the sources."""
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from benchmarking.bakes import (SETTLE_SECONDS, Rows, Run, Setup, cold_runs, mebibytes_of, run, seconds_of,
                                settled_runs, temporary_project)
from benchmarking.corpora import copy_files, pngs_in, repainted
from benchmarking.packers import Output, Packer, configure_all, inspect

# Each row's unit, and its digits after the point.
Unit = tuple[str, int]
MILLISECONDS, MEBIBYTES, MEGAPIXELS, MEGABYTES, PERCENT = (" ms", 0), (" MiB", 0), (" Mpx", 2), (" MB", 2), ("%", 1)


@dataclass(frozen=True)
class Figure:
    work: str
    unit: Unit
    value: float
    output: Output

    def cell(self, ours: "Figure") -> str:
        if self.output.wrong_sprites:
            return f"{self.output.wrong_sprites:,} wrong sprites"
        text = f"{self.value:,.{self.unit[1]}f}{self.unit[0]}"
        has_ratio = self is not ours and self.unit != PERCENT and ours.value > 0
        return f"{text} ({self.value / ours.value:,.2f}×)" if has_ratio else text


@contextmanager
def project_with(art: Path) -> Iterator[Path]:
    with temporary_project() as project:
        copy_files(pngs_in(art), art, project / "art_src")
        configure_all(project)
        time.sleep(SETTLE_SECONDS)
        yield project


def inspected(packer: Packer, project: Path) -> Output:
    """In a process of its own, since a child's peak memory starts from this one's."""
    with ProcessPoolExecutor(1) as pool:
        output = pool.submit(inspect, packer, project).result()
    if output.wrong_sprites and packer.name.startswith("spritebake"):
        sys.exit("error: spritebake's output differs from its sources")
    return output


def timed(work: str, runs: list[Run], output: Output) -> Figure:
    return Figure(work, MILLISECONDS, 1000 * seconds_of(runs), output)


def full_trial(packer: Packer, setup: Setup, art: Path) -> Iterator[Figure]:
    with project_with(art) as project:
        cold = cold_runs(packer.command, project, setup.runs)
        output = inspected(packer, project)
        yield timed("cold", cold, output)
        yield timed("no-op", settled_runs(packer.command, project, setup.runs), inspected(packer, project))
        files = pngs_in(project / "art_src")
        sprite, edited = files[len(files) // 2], []
        for number in range(setup.runs):
            repainted(Image.open(sprite), number).save(sprite)
            edited.append(run(packer.command, project))
        yield timed("one sprite repainted", edited, inspected(packer, project))
        yield Figure("page area", MEGAPIXELS, output.page_area / 1e6, output)
        yield Figure("page bytes", MEGABYTES, output.page_bytes / 1e6, output)
        yield Figure("peak memory", MEBIBYTES, mebibytes_of(cold), output)


def packing_trial(packer: Packer, setup: Setup, art: Path) -> Iterator[Figure]:
    with project_with(art) as project:
        cold = cold_runs(packer.command, project, setup.runs)
        output = inspected(packer, project)
        yield timed("cold", cold, output)
        yield Figure("occupancy", PERCENT, 100 * output.sprite_area / output.page_area, output)
        yield Figure("page bytes", MEGABYTES, output.page_bytes / 1e6, output)


def side_by_side(title: str, trials: list[Iterator[Figure]]) -> Rows:
    for figures in zip(*[list(trial) for trial in trials]):
        yield f"{title}: {figures[0].work}", *(figure.cell(figures[0]) for figure in figures)


def core_figures(setup: Setup, title: str, art: Path) -> Rows:
    """By turns, so that a change in the machine's load falls on both."""
    with project_with(art) as project:
        pairs = [[cold_runs(Setup(setup.program, jobs, 1).command(), project, 1)[0] for jobs in (1, setup.jobs)]
                 for _ in range(setup.runs)]
    one, many = (seconds_of(list(runs)) for runs in zip(*pairs))
    yield f"{title}: cold on one core", f"{1000 * one:,.0f} ms, {one / many:.2f}× that on {setup.jobs}"

"""How time and memory grow: with copies of the art made distinct, and with the art cut into many atlases."""
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from PIL import Image

from benchmarking.bakes import (ATLAS, SETTLE_SECONDS, Rows, Run, Setup, cold_runs, median_time, run, settled_runs,
                                temporary_project, time_and_memory, write_rule)
from benchmarking.corpora import copy_files, grown, pngs_in, repainted

SPRITES_IN_A_SMALL_ATLAS = 10


def write_distinct_copy(art: Path, target: Path, number: int) -> None:
    for file in pngs_in(art):
        copy = target / f"copy{number}" / file.relative_to(art)
        copy.parent.mkdir(parents=True, exist_ok=True)
        repainted(Image.open(file), number).save(copy, compress_level=1)


def after_edits(setup: Setup, command: list[str], project: Path, sprite: Path, grow: bool) -> list[Run]:
    runs = []
    for number in range(setup.runs):
        (grown(Image.open(sprite), 0) if grow else repainted(Image.open(sprite), 1000 + number)).save(sprite)
        runs.append(run(command, project))
    return runs


def many_sprites(setup: Setup, title: str, art: Path, copies: int) -> Rows:
    with temporary_project() as project, ProcessPoolExecutor() as pool:
        list(pool.map(partial(write_distinct_copy, art, project / "art_src"), range(copies)))
        write_rule(project, {"kind": "sprites", "source": "art_src"})
        time.sleep(SETTLE_SECONDS)
        files = pngs_in(project / "art_src/copy0")
        bake, sprite, title = setup.command(), files[len(files) // 2], f"{copies} × {title}"
        yield f"{title}: cold", time_and_memory(cold_runs(bake, project, setup.runs))
        yield f"{title}: no-op", median_time(settled_runs(bake, project, setup.runs))
        yield f"{title}: `verify`", time_and_memory([run(setup.command("verify"), project) for _ in range(setup.runs)])
        yield f"{title}: one repainted", median_time(after_edits(setup, bake, project, sprite, False))
        status = after_edits(setup, setup.command("status"), project, files[0], False)
        yield f"{title}: `status` after that", median_time(status)
        run([*setup.command("pin"), ATLAS], project)
        run(bake, project)
        yield f"{title}: pinned, one grows", median_time(after_edits(setup, bake, project, sprite, True))


def many_atlases(setup: Setup, art: Path, count: int) -> Rows:
    files = pngs_in(art)
    with temporary_project() as project:
        for number in range(count):
            chosen = [files[(number * SPRITES_IN_A_SMALL_ATLAS + i) % len(files)]
                      for i in range(SPRITES_IN_A_SMALL_ATLAS)]
            copy_files(chosen, art, project / f"art_src/{number}")
            write_rule(project, {"kind": "sprites", "source": f"art_src/{number}"}, f"atlas{number}")
        time.sleep(SETTLE_SECONDS)
        title = f"{count:,} atlases of {SPRITES_IN_A_SMALL_ATLAS} sprites"
        yield f"{title}: cold", time_and_memory(cold_runs(setup.command(), project, setup.runs))
        yield f"{title}: no-op", median_time(settled_runs(setup.command(), project, setup.runs))


def scale_figures(setup: Setup, title: str, art: Path) -> Rows:
    for copies in [1, 10, 50]:
        yield from many_sprites(setup, title, art, copies)
    for count in [100, 1000]:
        yield from many_atlases(setup, art, count)

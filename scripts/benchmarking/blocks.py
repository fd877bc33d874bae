"""BC7 encoders on one page, with their speed and quality together, and what BC7 twins add to a repaint."""
import math
import statistics
import subprocess
import time
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarking.bakes import ATLAS, Rows, Setup, cold_runs, median_time, run, settled_runs, write_rule
from benchmarking.comparison import project_with
from benchmarking.corpora import pngs_in, repainted

Encoders = dict[str, list[str]]


def set_formats(project: Path, image: list[str]) -> None:
    write_rule(project, {"kind": "sprites", "source": "art_src", "atlas": {"image": image}})


def first_page(setup: Setup, art: Path) -> Image.Image:
    with project_with(art) as project:
        set_formats(project, ["png", "bc7"])
        run(setup.command(), project)
        return Image.open(project / "out" / ATLAS / "page-0.png").convert("RGBA")


def quality(page: Image.Image, decoded: Image.Image) -> str:
    """The PSNR of premultiplied RGBA, and the share of clear pixels that are clear no more."""
    was, now = (np.asarray(image, float) for image in (page, decoded))
    halo = np.mean(now[..., 3][was[..., 3] == 0] > 0)
    for pixels in (was, now):
        pixels[..., :3] *= pixels[..., 3:] / 255
    return f"{10 * math.log10(255 ** 2 / np.mean((was - now) ** 2)):.1f} dB, {halo:.1%} halo"


def encoder_figures(setup: Setup, title: str, art: Path, peers: Encoders) -> Rows:
    ours = str(setup.build_benchmark("bc7"))
    page = first_page(setup, art)
    pixels = page.tobytes()
    for name, command in ({effort: [ours, effort] for effort in ["fast", "default", "best"]} | peers).items():
        times = []
        for _ in range(setup.runs):
            start = time.perf_counter()
            blocks = subprocess.check_output([*command, *map(str, page.size)], input=pixels)
            times.append(time.perf_counter() - start)
        decoded = Image.frombytes("RGBA", page.size, blocks, "bcn", 7)
        yield f"{title}: BC7, {name}", f"{1000 * statistics.median(times):,.0f} ms, {quality(page, decoded)}"


def twin_figures(setup: Setup, title: str, art: Path) -> Rows:
    with project_with(art) as project:
        files = pngs_in(project / "art_src")
        sprite = files[len(files) // 2]
        for image in (["png"], ["png", "bc7"]):
            set_formats(project, image)
            cold, edited = cold_runs(setup.command(), project, setup.runs), []
            settled_runs(setup.command(), project, 0)
            for number in range(setup.runs):
                repainted(Image.open(sprite), number).save(sprite)
                edited.append(run(setup.command(), project))
            yield f"{title} in {' and '.join(image)}: cold; a repaint", f"{median_time(cold)}; {median_time(edited)}"

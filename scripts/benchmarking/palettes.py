"""Pages of 256 colours beside pngquant's, on the same layout."""
import math
import os
import resource
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarking.bakes import Rows, Setup


def processor_seconds(*command: str | Path) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = used()
    subprocess.run(command, check=True, capture_output=True, env={**os.environ, "OMP_NUM_THREADS": "1"})
    return used() - start


def pages_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("page-*.png"))


def decibels(exact: Path, reduced: Path) -> float:
    """The PSNR of premultiplied RGBA, over the pixels that either side shows."""
    error = count = 0.0
    for pair in zip(pages_in(exact), pages_in(reduced)):
        was, now = (np.asarray(Image.open(page).convert("RGBA"), float) for page in pair)
        for pixels in was, now:
            pixels[..., :3] *= pixels[..., 3:] / 255
        error += ((was - now) ** 2).sum()
        count += ((was[..., 3] > 0) | (now[..., 3] > 0)).sum()
    return 10 * math.log10(255 ** 2 * 4 * count / max(error, 1))


def palette_figures(setup: Setup, title: str, art: Path) -> Rows:
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)

        def pack(folder: str, *flags: str) -> float:
            return processor_seconds(setup.program, "pack", art, "-o", work / folder, "--oversize", "own_page", *flags)

        def pngquant(folder: str, *flags: str) -> float:
            (work / folder).mkdir()
            return sum(processor_seconds("pngquant", *flags, "-o", work / folder / page.name, page)
                       for page in pages_in(work / "exact"))

        def size(folder: str) -> int:
            return sum(page.stat().st_size for page in pages_in(work / folder))

        pack("exact")
        pack("best", "--colors", "256", "--compression", "best")
        pngquant("dithered")
        share = pack("default", "--colors", "256") / pngquant("plain", "--nofs")
        ours, *peers = (decibels(work / "exact", work / folder) for folder in ["default", "plain", "dithered"])
        yield (f"{title}: 256 colours beside pngquant",
               f"{ours - max(peers):+.2f} dB; {size('default') / size('dithered'):.2f} of its bytes, and "
               f"{size('best') / size('plain'):.2f} at best; {share:.2f} of its processor time")

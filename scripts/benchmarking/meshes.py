"""Meshes and nested pages, beside spright's convex hulls and its compact packing."""
import json
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from benchmarking.bakes import ATLAS, Rows, Setup, cold_runs, seconds_of, temporary_project, write_rule
from benchmarking.comparison import project_with
from benchmarking.packers import SPRIGHT_CONF
from benchmarking.scale import write_distinct_copy

MESH_KEYS: list[dict[str, object]] = [{}, {"mesh": True}, {"mesh": {"nest": True}}]


def page_area(project: Path) -> int:
    return sum(int(np.prod(Image.open(page).size)) for page in (project / "out").rglob("page-*.png"))


def polygon_area(corners: NDArray[np.float64]) -> float:
    """The corners' x and y are along the last axis."""
    x, y = corners[..., 0], corners[..., 1]
    return float(np.abs((x * np.roll(y, -1, -1) - y * np.roll(x, -1, -1)).sum(-1)).sum() / 2)


def our_share(project: Path) -> float:
    sprites = json.loads((project / "out" / ATLAS / "manifest.json").read_text())["sprites"].values()
    meshes = [sprite["mesh"] for sprite in sprites if sprite["w"]]
    kept = sum(polygon_area(np.reshape(mesh["vertices"], (-1, 2))[np.reshape(mesh["triangles"], (-1, 3))])
               for mesh in meshes)
    return kept / float(sum(sprite["w"] * sprite["h"] for sprite in sprites))


def spright_share(project: Path) -> float:
    sprites = json.loads((project / "out/atlas.json").read_text())["sprites"]
    kept = sum(polygon_area(np.reshape(sprite["vertices"], (-1, 2))) for sprite in sprites if sprite.get("vertices"))
    return kept / float(sum(sprite["trimmedRect"]["w"] * sprite["trimmedRect"]["h"] for sprite in sprites))


def our_bakes(setup: Setup, project: Path) -> tuple[list[float], list[int]]:
    """The seconds and the page area with boxes, with meshes and nested. The last one's output stays."""
    seconds, areas = [], []
    for keys in MESH_KEYS:
        write_rule(project, {"kind": "sprites", "source": "art_src", "atlas": {"oversize": "own_page", **keys}})
        seconds.append(seconds_of(cold_runs(setup.command(), project, setup.runs)))
        areas.append(page_area(project))
    return seconds, areas


def mesh_figures(setup: Setup, title: str, art: Path, spright: Path | None) -> Rows:
    with project_with(art) as project:
        (plain, meshed, nested), areas = our_bakes(setup, project)
        hulls = [f"{our_share(project):.3f} of the boxes, {1000 * meshed:,.0f} ms ({meshed / plain:.1f}× boxes)"]
        packed = [f"{areas[2] / areas[0]:.3f} of the area, {1000 * nested:,.0f} ms ({nested / plain:.1f}× boxes)"]
        if spright:
            with_hulls = SPRIGHT_CONF.replace('glob "', 'trim convex\nglob "')
            (project / "spright.conf").write_text(with_hulls)
            seconds = seconds_of(cold_runs([str(spright)], project, 1))
            hulls.append(f"{spright_share(project):.3f}, {1000 * seconds:,.0f} ms")
            (project / "spright.conf").write_text(with_hulls.replace("  padding", "  pack compact\n  padding"))
            # Version 3.6.1 stops with an error when it draws these compact pages, so it only lays them out.
            seconds = seconds_of(cold_runs([str(spright), "--mode", "describe"], project, 1))
            pages = json.loads((project / "spright.json").read_text())["textures"]
            area = sum(page["width"] * page["height"] for page in pages)
            packed.append(f"{area / areas[0]:.3f}, {1000 * seconds:,.0f} ms for the layout alone")
    yield f"{title}: meshes", *hulls
    yield f"{title}: nested", *packed


def listed(seconds: list[float]) -> str:
    return "; ".join(f"{1000 * one:,.0f} ms" for one in seconds)


def mesh_growth(setup: Setup, title: str, art: Path) -> Rows:
    for copies in 1, 10:
        with temporary_project() as project, ProcessPoolExecutor() as pool:
            list(pool.map(partial(write_distinct_copy, art, project / "art_src"), range(copies)))
            seconds, _ = our_bakes(setup, project)
        yield f"{copies} × {title}: boxes; meshes; nested", listed(seconds)


def mesh_of_noise(setup: Setup) -> Rows:
    side = 4096
    pixels = np.full((side, side, 4), 255, np.uint8)
    pixels[..., 3] *= np.random.default_rng(1).random((side, side)) < 0.5
    with temporary_project() as project:
        (project / "art_src").mkdir(exist_ok=True)
        Image.fromarray(pixels).save(project / "art_src/noise.png")
        seconds, _ = our_bakes(setup, project)
    yield f"Noise of {side:,} pixels a side: boxes; meshes; nested", listed(seconds)

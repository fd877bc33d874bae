"""The rows of the kinds that no peer has."""
import base64
import json
import re
import shutil
import subprocess
import time
from pathlib import Path

from PIL import Image

from benchmarking.bakes import (ATLAS, SETTLE_SECONDS, Rows, Setup, cold_runs, median_time, run, temporary_project,
                                time_and_memory, write_rule)
from benchmarking.torties import write_torties

ROOT = Path(__file__).resolve().parents[2]


def pelt_figures(setup: Setup, clangen: Path) -> Rows:
    with temporary_project() as project:
        shutil.copytree(clangen, project / "art_src", copy_function=shutil.copyfile)
        rule = {"kind": "pelts", "source": "art_src"}
        write_rule(project, rule)
        time.sleep(SETTLE_SECONDS)
        cold = cold_runs(setup.command(), project, setup.runs)
        size = sum(page.stat().st_size for page in (project / "out" / ATLAS).glob("*.png"))
        yield f"{cold[0].total('sprites'):,} pelts: cold", f"{time_and_memory(cold)}, {size / 1e6:.1f} MB of pages"

        palettes, edited = project / "art_src/dicts/pelt_color_palettes.json", []
        for number in range(setup.runs):
            color = b'"#%06x' % (0x804020 + number)
            palettes.write_bytes(re.sub(rb'"#[0-9a-fA-F]{6}', color, palettes.read_bytes(), count=1))
            edited.append(run(setup.command(), project))
        yield f"A palette's colour changed, which remakes {edited[-1].total('invalidated'):,}", median_time(edited)
        yield "Pelts drawn on one core", f"{int(setup.run_benchmark('render', project, ATLAS)):,} a second"

        write_rule(project, rule | {"cats": "torties.json"})
        for count in [10_000, 100_000]:
            write_torties(clangen, count, project / "torties.json")
            yield f"{count:,} random torties: cold", time_and_memory(cold_runs(setup.command(), project, setup.runs))


def microseconds_in_node(project: Path) -> str:
    atlas = project / "out" / ATLAS
    images = {str(file.relative_to(atlas)): Image.open(file).convert("RGBA") for file in atlas.glob("*/**/*.png")}
    sheets = {name: [*image.size, base64.b64encode(image.tobytes()).decode()] for name, image in images.items()}
    (project / "sheets.json").write_text(json.dumps(sheets))
    runtime = shutil.copyfile(ROOT / "pipeline/runtime/spritebake_look.js", project / "runtime.mjs")
    command = [Path(__file__).with_name("compose.mjs"), runtime, atlas / "manifest.json", project / "sheets.json"]
    return subprocess.check_output(["node", *command], text=True).strip()


def character_figures(setup: Setup, characters: Path) -> Rows:
    with temporary_project() as project:
        write_rule(project, {"kind": "characters", "source": str(characters.resolve())})
        cold = cold_runs(setup.command(), project, setup.runs)
        section = json.loads((project / "out" / ATLAS / "manifest.json").read_text())["characters"]
        yield f"{len(section['bodies'])} bodies with {len(section['items'])} items: cold", median_time(cold)

        name, body = next(iter(section["bodies"].items()))
        outfit = {section["items"][item]["slot"]: item for item in body["items"]}.values()
        microseconds = setup.run_benchmark("compose", project / "out" / ATLAS / name, *outfit)
        yield f"All frames of a look with {len(outfit)} items, by the runtime header", f"{microseconds} µs"

        write_rule(project, {"kind": "characters", "source": str(characters.resolve()), "crowd": 20})
        run(setup.command(), project)
        yield "All frames of a random look, by the composer in Node", f"{microseconds_in_node(project)} µs"


def texture_figures(setup: Setup) -> Rows:
    with temporary_project() as project:
        (project / "art_src").symlink_to(ROOT / "art_src")
        write_rule(project, json.loads((ROOT / "rules/textures.json").read_text()))
        cold = cold_runs(setup.command(), project, setup.runs)
        yield f"The sample's {cold[0].total('sprites')} textures: cold", median_time(cold)

    ours, theirs = map(int, setup.run_benchmark("noise").split())
    yield "2-D Perlin noise on one core", f"{ours:,} M points/s, {ours / theirs:.1f}× stb_perlin's {theirs} M"

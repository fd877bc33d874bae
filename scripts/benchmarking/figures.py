"""Single figures of the kinds, each a row of the second table."""
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarking.bakes import ATLAS, cold_bakes, median_memory, median_time, write_rule
from benchmarking.torties import write_torties

Rows = Iterator[tuple[str, str]]


@dataclass(frozen=True)
class Setup:
    command: list[str]
    runs: int
    characters: Path
    clangen: Path | None

    def run_program(self, name: str, *arguments: str | Path) -> str:
        """Builds benchmarks/NAME.cpp beside the baker, and returns what it prints."""
        build = Path(self.command[0]).parent
        subprocess.run(["cmake", "--build", build, "--target", f"bench_{name}"], stdout=sys.stderr, check=True)
        return subprocess.check_output([build / f"benchmarks/bench_{name}", *arguments], text=True).strip()


def characters(setup: Setup, project: Path) -> Rows:
    write_rule(project, {"kind": "characters", "source": str(setup.characters.resolve())})
    cold = cold_bakes(setup.command, project, setup.runs)
    section = json.loads((project / "out" / ATLAS / "manifest.json").read_text())["characters"]
    yield f"{len(section['bodies'])} bodies with {len(section['items'])} items, cold", median_time(cold)

    name, body = next(iter(section["bodies"].items()))
    outfit = {section["items"][item]["slot"]: item for item in body["items"]}.values()
    microseconds = setup.run_program("compose", project / "out" / ATLAS / name, *outfit)
    yield f"All frames of a look with {len(outfit)} items, by the runtime header", f"{microseconds} µs"


def torties(setup: Setup, project: Path) -> Rows:
    if setup.clangen is None:
        return
    write_rule(project, {"kind": "pelts", "source": str(setup.clangen.resolve()), "cats": "torties.json"})
    for count in [10_000, 100_000]:
        write_torties(setup.clangen, count, project / "torties.json")
        cold = cold_bakes(setup.command, project, setup.runs)
        yield f"{count:,} random torties, cold", f"{median_time(cold)}, {median_memory(cold)}"


def textures(setup: Setup, project: Path) -> Rows:
    root = Path(__file__).resolve().parents[2]
    (project / "art_src").symlink_to(root / "art_src")
    write_rule(project, json.loads((root / "rules/textures.json").read_text()))
    cold = cold_bakes(setup.command, project, setup.runs)
    yield f"The sample's {cold[0].counters['sprites']} textures, cold", median_time(cold)

    ours, theirs = map(int, setup.run_program("noise").split())
    yield "2-D Perlin noise on one core", f"{ours:,} M points/s, {ours / theirs:.1f} times stb_perlin's {theirs} M"


def all_figures(setup: Setup) -> Rows:
    for measure in [characters, torties, textures]:
        with tempfile.TemporaryDirectory(prefix="spritebake-benchmark-") as project:
            yield from measure(setup, Path(project))

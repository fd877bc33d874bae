"""Runs and times a program on a temporary project."""
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ATLAS = "art"

# spritebake hashes a file again as long as it is less than two seconds old.
SETTLE_SECONDS = 2.1

# The work, spritebake's result, and then those of the peers that can do it.
Rows = Iterator[tuple[str, ...]]


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    printed: str

    def total(self, counter: str) -> int:
        """From spritebake's --json, over all atlases."""
        return sum(atlas[counter] for atlas in json.loads(self.printed)["atlases"].values())


@dataclass(frozen=True)
class Setup:
    program: Path
    jobs: int
    runs: int

    def command(self, name: str = "bake") -> list[str]:
        return [str(self.program), name, "--json", "-j", str(self.jobs)]

    def build_benchmark(self, name: str) -> Path:
        """Builds benchmarks/NAME.cpp beside the baker."""
        build = self.program.parent
        subprocess.run(["cmake", "--build", build, "--target", f"bench_{name}"], stdout=sys.stderr, check=True)
        return build / f"benchmarks/bench_{name}"

    def run_benchmark(self, name: str, *arguments: str | Path) -> str:
        return subprocess.check_output([self.build_benchmark(name), *arguments], text=True).strip()


def seconds_of(runs: list[Run]) -> float:
    return statistics.median(one.seconds for one in runs)


def mebibytes_of(runs: list[Run]) -> float:
    return statistics.median(one.peak_bytes for one in runs) / 2**20


def median_time(runs: list[Run]) -> str:
    return f"{1000 * seconds_of(runs):,.0f} ms"


def time_and_memory(runs: list[Run]) -> str:
    return f"{median_time(runs)}, {mebibytes_of(runs):,.0f} MiB"


@contextmanager
def temporary_project() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="spritebake-benchmark-") as folder:
        yield Path(folder)


def write_rule(project: Path, rule: dict[str, Any], name: str = ATLAS) -> None:
    (project / "rules").mkdir(exist_ok=True)
    (project / f"rules/{name}.json").write_text(json.dumps(rule))


def run(command: list[str], project: Path) -> Run:
    with tempfile.TemporaryFile() as report:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=project, stdout=report, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        report.seek(0)
        printed = report.read().decode()
    if process.returncode != 0:
        sys.exit(f"error: {command[0]} ended with status {process.returncode}\n{printed}")
    return Run(seconds, usage.ru_maxrss * 1024, printed)


def cold_runs(command: list[str], project: Path, count: int) -> list[Run]:
    runs = []
    for _ in range(count):
        for folder in ["out", ".spritebake"]:
            shutil.rmtree(project / folder, ignore_errors=True)
        os.sync()  # so that no run pays for writing what came before it
        runs.append(run(command, project))
    return runs


def settled_runs(command: list[str], project: Path, count: int) -> list[Run]:
    """With nothing changed for over two seconds."""
    time.sleep(SETTLE_SECONDS)
    run(command, project)  # notes that the outputs have settled
    return [run(command, project) for _ in range(count)]

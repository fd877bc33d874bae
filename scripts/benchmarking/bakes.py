"""Runs and times the program on a temporary project with one atlas."""
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ATLAS = "art"

# spritebake hashes a file again as long as it is less than two seconds old.
SETTLE_SECONDS = 2.1


@dataclass(frozen=True)
class Bake:
    seconds: float
    peak_bytes: int
    counters: dict[str, int]


def median_time(bakes: list[Bake]) -> str:
    return f"{1000 * statistics.median(bake.seconds for bake in bakes):,.0f} ms"


def median_memory(bakes: list[Bake]) -> str:
    return f"{statistics.median(bake.peak_bytes for bake in bakes) / 2**20:,.0f} MiB"


def write_rule(project: Path, rule: dict[str, Any]) -> None:
    (project / "rules").mkdir(exist_ok=True)
    (project / f"rules/{ATLAS}.json").write_text(json.dumps(rule))


def bake(command: list[str], project: Path) -> Bake:
    with tempfile.TemporaryFile() as report:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=project, stdout=report, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        report.seek(0)
        printed = report.read().decode()
    if process.returncode != 0:
        sys.exit(f"error: the bake ended with status {process.returncode}\n{printed}")
    return Bake(seconds, usage.ru_maxrss * 1024, json.loads(printed)["atlases"][ATLAS])


def cold_bakes(command: list[str], project: Path, runs: int) -> list[Bake]:
    bakes = []
    for _ in range(runs):
        for folder in ["out", ".spritebake"]:
            shutil.rmtree(project / folder, ignore_errors=True)
        bakes.append(bake(command, project))
    return bakes

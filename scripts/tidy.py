"""Runs clang-tidy on the given C++ files, for scripts/lint. Paths start from the top of the checkout.

Most of clang-tidy's time goes to the library headers, so each folder is read as one generated unity file.
"""
import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build-lint"
UNITY = BUILD / "unity"

# Highway includes a kernel file again for each instruction set, and a file with a main may configure its headers.
STANDS_ALONE = re.compile(r"HWY_TARGET_INCLUDE|^int main\(", re.MULTILINE)
NOISE = re.compile(r"^\d+ warnings? generated\.\n", re.MULTILINE)
WINDOWS_FLAGS = ("--target=x86_64-w64-mingw32 -DNOMINMAX -DWIN32_LEAN_AND_MEAN -idirafter /usr/include"
                 " -isystem {0} -isystem {0}/x86_64-w64-mingw32"
                 .format("/usr/lib/gcc/x86_64-w64-mingw32/12-posix/include/c++"))

Command = dict[str, str]
Unit = list[Path]


def configure() -> dict[Path, Command]:
    """Returns the compile command of each source file. Builds nothing."""
    subprocess.run(["cmake", "-S", str(ROOT), "-B", str(BUILD), "-G", "Ninja", "-DSPRITEBAKE_TESTS=ON",
                    "-DCMAKE_UNITY_BUILD=OFF", "-DCMAKE_REQUIRE_FIND_PACKAGE_Catch2=ON"],
                   check=True, stdout=subprocess.DEVNULL)
    commands = json.loads((BUILD / "compile_commands.json").read_text())
    by_file = {Path(command["file"]).resolve(): command for command in commands}
    # The other systems' files are read with the flags of a POSIX one, and Windows' with mingw-w64's headers.
    model = by_file[ROOT / "pipeline/platform/posix/disk.cpp"]
    for system, flags in ("windows", WINDOWS_FLAGS), ("node", "-DSPRITEBAKE_NODE"):
        for source in ROOT.glob(f"pipeline/platform/{system}/*.cpp"):
            command = model["command"].replace(model["file"], str(source)) + " " + flags
            by_file[source] = {"directory": model["directory"], "file": str(source), "command": command}
    return by_file


def group(sources: list[Path]) -> list[Unit]:
    """The files that are read together, the most work first so that no core is left with a long tail."""
    units: dict[Path, Unit] = defaultdict(list)
    for source in sorted(sources):
        units[source if STANDS_ALONE.search(source.read_text()) else source.parent].append(source)
    return sorted(units.values(), key=lambda unit: -sum(source.stat().st_size for source in unit))


def name_of(unit: Unit) -> str:
    return str((unit[0] if len(unit) == 1 else unit[0].parent).relative_to(ROOT))


def unity_file(unit: Unit) -> Path:
    return UNITY / (name_of(unit).replace("/", "-") + ".cpp")


def write_unity_files(units: list[Unit], commands: dict[Path, Command]) -> None:
    """Writes them with a database of their own, in which each has the flags of its first member."""
    UNITY.mkdir(exist_ok=True)
    database = list(commands.values())
    for unit in units:
        if len(unit) == 1:
            continue
        path, model = unity_file(unit), commands[unit[0]]
        path.write_text("".join(f'#include "{source}"  // NOLINT(bugprone-suspicious-include)\n' for source in unit))
        command = model["command"].replace(model["file"], str(path))
        database.append({"directory": model["directory"], "file": str(path), "command": command})
    (UNITY / "compile_commands.json").write_text(json.dumps(database, indent=1))


def tidy(path: Path) -> tuple[bool, str]:
    # The members of a unity file count as headers, so it is HeaderFilterRegex in .clang-tidy that has them reported.
    # clang-tidy finds that file by itself. With --config-file it would spend time on the names in system headers too.
    done = subprocess.run(["clang-tidy-16", "--quiet", "-p", str(UNITY), str(path)],
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    return done.returncode == 0, NOISE.sub("", done.stdout)


def lint(unit: Unit) -> bool:
    passed, output = tidy(unit[0] if len(unit) == 1 else unity_file(unit))
    clash = re.search(r"^.*\[clang-diagnostic-error\]$", output, re.MULTILINE)
    if clash and len(unit) > 1:
        # Two files may well give the same private name to different things.
        print(f"{name_of(unit)}: does not compile as one file, so it is read file by file:\n  {clash[0]}", flush=True)
        return all([lint([source]) for source in unit])
    print(f"{output}{name_of(unit)}: {'ok' if passed else 'FAILED'}", flush=True)
    return passed


def main(names: list[str]) -> int:
    sources = [ROOT / name for name in names if name.endswith(".cpp")]
    commands = configure()
    unbuilt = [source for source in sources if source not in commands]
    for source in unbuilt:
        print(f"{source.relative_to(ROOT)}: error: no CMake target compiles this file, so it cannot be linted")
    units = group([source for source in sources if source in commands])
    write_unity_files(units, commands)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lint, units))
    return 0 if all(results) and not unbuilt else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

"""The composers for JavaScript and C# draw 100 seeded looks as `render` does, and variants as they are baked."""
import shutil
import subprocess
from pathlib import Path

import pytest

from project import TIMEOUT, Project
from run_time import bake_dolls, bake_flag, check_results, write_raw_sheets

HERE = Path(__file__).parent
JSON_LIBRARY = next(Path("/usr/lib/cli").glob("Newtonsoft.Json-*/Newtonsoft.Json.dll"), None)


@pytest.fixture(scope="module")
def baked(program, tmp_path_factory):
    project = Project(program, tmp_path_factory.mktemp("composers"))
    wanted = bake_dolls(project, [{"format": name, "composer": True} for name in ("pixi", "unity")])
    _, variants = bake_flag(project)
    write_raw_sheets(project)
    return project, wanted, variants


def run(project, *command):
    shutil.rmtree(project.root / "results", ignore_errors=True)
    done = subprocess.run(command, cwd=project.root, capture_output=True, text=True, timeout=TIMEOUT)
    assert done.returncode == 0, done.stdout + done.stderr


def test_javascript_in_node(baked):
    project = baked[0]
    shutil.copy(project.out / "heroes/spritebake_look.js", project.root / "spritebake_look.mjs")
    run(project, "node", shutil.copy(HERE / "compose.mjs", project.root))
    check_results(*baked)


def test_csharp_in_mono(baked):
    project = baked[0]
    run(project, "mcs", "-warn:4", "-warnaserror", f"-r:{shutil.copy(JSON_LIBRARY, project.root)}", "-out:compose.exe",
        HERE / "Compose.cs", "out/heroes/SpritebakeLook.cs")
    run(project, "mono", "compose.exe")
    check_results(*baked)

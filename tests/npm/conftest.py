"""Fixtures for the tests of the npm package. They try the packed tarball, installed outside the checkout."""
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

sys.path += [str(Path(__file__).resolve().parents[1] / folder) for folder in ("cli", "engines", "preview")]
pytest.register_assert_rewrite("project")

from fixtures import program  # noqa: E402, F401
from project import REPOSITORY, Project  # noqa: E402


@pytest.fixture(scope="session")
def tarball():
    path = os.environ.get("SPRITEBAKE_TARBALL") or next(REPOSITORY.glob("build-npm/spritebake-*.tgz"), "")
    if not Path(path).is_file():
        pytest.exit("there is no package; run scripts/build-npm or set SPRITEBAKE_TARBALL", returncode=1)
    return Path(path).resolve()


@pytest.fixture(scope="session")
def node_modules(tarball, tmp_path_factory):
    """The package, with Vite, TypeScript and the engines. It lies above every test's folder, so Node finds it."""
    folder = tmp_path_factory.getbasetemp()
    pinned = json.loads((REPOSITORY / "npm/package.json").read_text())["devDependencies"]
    others = [f"{name}@{pinned[name]}" for name in ("vite", "typescript", "@types/node", "pixi.js", "phaser")]
    (folder / "package.json").write_text('{"private": true, "type": "module"}')
    subprocess.run(["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline",
                    "--loglevel=error", tarball, *others], cwd=folder, check=True)
    return folder / "node_modules"


@pytest.fixture(scope="session")
def command(node_modules):
    """What `npx spritebake` runs."""
    return node_modules / ".bin/spritebake"


@pytest.fixture
def game(program, node_modules, tmp_path):  # noqa: F811
    """An empty project whose scripts can import the package. Its `run` runs the native program."""
    project = Project(program, tmp_path / "game")
    project.root.mkdir()
    project.write("package.json", '{"private": true, "type": "module"}')
    return project

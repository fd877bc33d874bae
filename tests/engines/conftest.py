"""Fixtures for the tests that load exports in real engines. scripts/test-engines installs the engines."""
import os
import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))
pytest.register_assert_rewrite("awkward", "pairs", "project")

from browser import open_browser  # noqa: E402
from project import REPOSITORY, Project  # noqa: E402


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    with open_browser(tmp_path_factory.mktemp("browser")) as opened:
        yield opened


@pytest.fixture(scope="session")
def program():
    path = Path(os.environ.get("SPRITEBAKE", REPOSITORY / "build/spritebake")).resolve()
    if not path.is_file():
        pytest.exit(f"there is no program at {path}; run scripts/build or set SPRITEBAKE", returncode=1)
    return path


@pytest.fixture
def empty(program, tmp_path):
    """A project folder with nothing in it."""
    (tmp_path / "game").mkdir()
    return Project(program, tmp_path / "game")

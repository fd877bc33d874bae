"""The fixtures that every folder of end-to-end tests shares."""
import os
from pathlib import Path

import pytest

from project import REPOSITORY, Project


@pytest.fixture(scope="session")
def program():
    """The program that $SPRITEBAKE names, or else the one in build/."""
    path = Path(os.environ.get("SPRITEBAKE", REPOSITORY / "build/spritebake")).resolve()
    if not path.is_file():
        pytest.exit(f"there is no program at {path}; run scripts/build or set SPRITEBAKE", returncode=1)
    return path


@pytest.fixture
def empty(program, tmp_path):
    """A project folder with nothing in it."""
    (tmp_path / "game").mkdir()
    return Project(program, tmp_path / "game")

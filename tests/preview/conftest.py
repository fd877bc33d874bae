"""Fixtures for the tests of the preview page. scripts/test-preview installs Chromium."""
import os
import sys
from pathlib import Path

import pytest

sys.path += [str(Path(__file__).resolve().parents[1] / folder) for folder in ("cli", "engines")]
pytest.register_assert_rewrite("devtools", "project")

from devtools import open_tab  # noqa: E402
from project import REPOSITORY, Project  # noqa: E402


@pytest.fixture(scope="session")
def program():
    path = Path(os.environ.get("SPRITEBAKE", REPOSITORY / "build/spritebake")).resolve()
    assert path.is_file(), f"there is no program at {path}; run scripts/build or set SPRITEBAKE"
    return path


@pytest.fixture
def empty(program, tmp_path):
    return Project(program, tmp_path)


@pytest.fixture(scope="session")
def shared_tab(tmp_path_factory):
    with open_tab(tmp_path_factory.mktemp("chromium")) as tab:
        yield tab


@pytest.fixture
def tab(shared_tab):
    """The browser's tab. An exception in the page fails the test."""
    shared_tab.errors.clear()
    yield shared_tab
    shared_tab.visit("about:blank")
    assert not shared_tab.errors


@pytest.fixture
def preview(tab):
    """preview(project, atlas="cats", view="pages") writes a project's preview, opens it there and gives the tab."""
    def write_and_open(project, status=0, **place):
        project.run("preview", "-o", "preview", status=status)
        tab.open(project.root / "preview", **place)
        return tab
    return write_and_open

"""Fixtures for the tests of the preview page. scripts/test-preview installs the browsers."""
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

sys.path += [str(Path(__file__).resolve().parents[1] / folder) for folder in ("cli", "engines")]
pytest.register_assert_rewrite("devtools", "marionette", "project", "tabs")

from devtools import open_chromium  # noqa: E402
from marionette import open_firefox  # noqa: E402
from project import REPOSITORY, TIMEOUT, Project  # noqa: E402


@pytest.fixture(scope="session")
def program():
    path = Path(os.environ.get("SPRITEBAKE", REPOSITORY / "build/spritebake")).resolve()
    assert path.is_file(), f"there is no program at {path}; run scripts/build or set SPRITEBAKE"
    return path


@pytest.fixture
def empty(program, tmp_path):
    return Project(program, tmp_path)


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def shared_tab(request, tmp_path_factory):
    open_tab = {"chromium": open_chromium, "firefox": open_firefox}[request.param]
    with open_tab(tmp_path_factory.mktemp(request.param)) as tab:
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


@pytest.fixture
def watching(tab):
    """`with watching(project, view="pages") as process` runs `watch --preview` and opens its page in the tab."""
    @contextmanager
    def start_and_open(project, **place):
        with project.start("watch", "--preview", "preview", stderr=subprocess.DEVNULL) as process:
            deadline = time.monotonic() + TIMEOUT
            while not (project.root / "preview/data/status.js").exists():
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.02)
            tab.open(project.root / "preview", **place)
            yield process
    return start_and_open

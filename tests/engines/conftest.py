"""Fixtures for the tests that load exports in real engines. scripts/test-engines installs the engines."""
import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))
pytest.register_assert_rewrite("awkward", "drawing", "pairs", "project", "run_time")

from browser import open_browser  # noqa: E402
from fixtures import empty, program  # noqa: E402, F401


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    with open_browser(tmp_path_factory.mktemp("browser")) as opened:
        yield opened

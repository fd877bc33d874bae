"""The tests that need the program resvg. scripts/test-svg installs it."""
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))

from fixtures import empty, program  # noqa: E402, F401

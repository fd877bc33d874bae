"""build-windows/spritebake.exe under wine. scripts/test-windows prepares wine, and runs these tests."""
import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))

from project import BLUE, RED, REPOSITORY, Project  # noqa: E402


@pytest.fixture
def windows(tmp_path):
    """A project with the atlas `props`, whose program is the Windows one."""
    launcher = tmp_path / "spritebake"
    launcher.write_text(f'#!/bin/sh\nexec wine "{REPOSITORY}/build-windows/spritebake.exe" "$@"\n')
    launcher.chmod(0o755)
    project = Project(launcher, tmp_path / "\u00e9p\u00e9e \u732b")
    project.rule("props", source="art_src\\props\\")
    project.paint("art_src/props/box.png", RED)
    project.paint("art_src/props/deep/\u5263.png", BLUE)
    return project


@pytest.fixture
def linux(windows):
    """The same project, whose program is the Linux one."""
    return Project(REPOSITORY / "build/spritebake", windows.root)

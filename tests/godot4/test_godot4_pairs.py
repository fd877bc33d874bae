"""Each page format, with and without `premultiply` and mipmaps, is refused for Godot 4 or else drawn rightly by it."""
import json
import os
import shutil
import sys
from pathlib import Path

from PIL import Image

sys.path += [str(Path(__file__).resolve().parents[1] / folder) for folder in ["cli", "engines"]]

from pairs import assert_sheet_is_right, bake_pairs, job  # noqa: E402
from project import REPOSITORY, Project  # noqa: E402
from test_godot4 import godot  # noqa: E402


def test_every_pair_that_bakes_is_drawn_rightly(tmp_path):
    project = Project(Path(os.environ.get("SPRITEBAKE", REPOSITORY / "build/spritebake")).resolve(), tmp_path / "game")
    pairs = bake_pairs(project, "godot4")
    assert len(pairs) == 2 * 9 - 1
    project.write("art/.gdignore", "")
    project.write("project.godot", "config_version=5\n")
    project.write("job.json", json.dumps(job(pairs)))
    shutil.copy(Path(__file__).with_name("pairs.gd"), project.root)
    godot(project, "--headless", "--import")
    godot(project, "--rendering-driver", "opengl3", "--script", "pairs.gd", screen=True)
    assert_sheet_is_right(pairs, Image.open(project.root / "sheet.png"))

"""Godot 4 composes looks, applies variants with the shader, and draws nested sprites by their meshes."""
import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from test_godot4 import godot
from blocks import premultiplied
from drawing import NESTED, assert_shows_only, bake_nested
from meshes import wedge
from project import REPOSITORY, Project
from run_time import bake_dolls, bake_flag, check_results, rgba


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    program = Path(os.environ.get("SPRITEBAKE", REPOSITORY / "build/spritebake")).resolve()
    project = Project(program, tmp_path_factory.mktemp("run_time") / "game")
    looks = bake_dolls(project, {"format": "godot4", "composer": True})
    _, variants = bake_flag(project, "godot4")
    wedges = bake_nested(project, "godot4", rotate=False)
    for number in range(3):
        project.save(f"frames/run_{number}.png", wedge(number))
    project.rule("played", source="frames", atlas=NESTED, export="godot4")
    project.run("bake", "played")
    project.write("project.godot", "config_version=5\n")
    shutil.copy(Path(__file__).with_name("run_time.gd"), project.root)
    godot(project, "--headless", "--import")
    # The looks that are wrong on purpose print errors that name the script.
    godot(project, "--rendering-driver", "opengl3", "--script", "run_time.gd", screen=True, may_complain=True)
    return project, looks, variants, wedges


def shot(project, name):
    """Godot's viewport holds premultiplied pixels."""
    pixels = rgba(project.root / f"results/{name}.png")
    return Image.frombytes("RGBa", pixels.shape[1::-1], pixels.tobytes()).convert("RGBA")


def test_looks_and_variants_have_the_bakers_pixels(game):
    check_results(*game[:3])


def test_a_look_becomes_animations(game):
    lengths = json.loads((game[0].root / "results/lengths").read_text())
    assert (lengths["characters/stand/west"], lengths["characters/walk/west"], lengths["heroes/jump/east"]) == (1, 4, 5)


def test_the_shader_draws_the_baked_variant(game):
    project, _, variants, _ = game
    for name, baked in variants.items():
        assert np.abs(rgba(project.root / f"results/{name}.png") - premultiplied(Image.fromarray(baked))).max() <= 1


def test_a_nested_sprite_shows_no_neighbour_under_a_linear_filter(game):
    project, _, _, wedges = game
    for name, art in (wedges | {"frame": wedge(1)}).items():
        assert_shows_only(shot(project, name), art, 3)

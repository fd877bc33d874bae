"""The loaders' meshes, fonts and filters under `vite dev`, drawn in Chromium by web/engines.js."""
import json

import numpy as np
import pytest
from PIL import Image

from blocks import premultiplied
from drawing import (LINE, NESTED, ZOOM, assert_is_a_sharp_large_letter, assert_is_the_kerned_line,
                     assert_shows_only, bake_fonts, bake_nested)
from meshes import wedge
from playing import decoded, eventually, replace
from project import Project
from run_time import bake_flag
from test_loaders import ENGINES, page, stage, write_game  # noqa: F401


@pytest.fixture(scope="module")
def project(program, node_modules, tmp_path_factory):
    project = Project(program, tmp_path_factory.mktemp("extras") / "game")
    bake_fonts(project)
    project.wedges = bake_nested(project)
    _, project.variants = bake_flag(project)
    for engine in ENGINES:
        for number in range(3):
            project.save(f"{engine}/run_{number}.png", wedge(number))
        project.rule(f"live_{engine}", source=engine, atlas=NESTED)
    write_game(project, ["ui", "nested", "flag", *(f"live_{engine}" for engine in ENGINES)])
    return project


def drawn(stage, verb, **what):  # noqa: F811
    stage.tab.run(f"game.clear(), game.{verb}({json.dumps(what)})")
    return decoded(stage.tab.run("game.picture()"))


@pytest.mark.parametrize("engine", ENGINES)
def test_a_nested_sprite_shows_no_neighbour_under_a_linear_filter(project, stage, engine):  # noqa: F811
    assert not stage.start(engine, "nested", {"filter": "linear"})
    for name, art in project.wedges.items():
        assert_shows_only(drawn(stage, "mesh", name=name, zoom=3), art, 3)
    assert "draw it with mesh()" in stage.tab.run("try { game.add({name: 'w0x'}); } catch (error) { error.message; }")


@pytest.mark.parametrize("engine", ENGINES)
def test_a_mesh_plays_an_animation_and_follows_a_save(project, stage, engine):  # noqa: F811
    assert not stage.start(engine, f"live_{engine}", {"filter": "linear"})
    assert_shows_only(drawn(stage, "mesh", name="run_0", zoom=3, animation="run", ms=450), wedge(1), 3)
    replace(project.root / f"{engine}/run_1.png", Image.fromarray(wedge(7, 40)))
    eventually(lambda: assert_shows_only(decoded(stage.tab.run("game.picture()")), wedge(7, 40), 3))


@pytest.mark.parametrize("engine", ENGINES)
def test_a_line_is_kerned(project, stage, engine):  # noqa: F811
    assert not stage.start(engine, "ui")
    assert_is_the_kerned_line(project, drawn(stage, "write", font="plain", text=LINE, size=24))


def test_pixi_draws_a_distance_field_sharply_at_four_times_its_size(project, stage):  # noqa: F811
    assert not stage.start("pixi", "ui", {"filter": "linear"})
    assert_is_a_sharp_large_letter(project, drawn(stage, "write", font="field", text="A", size=24 * ZOOM))


@pytest.mark.parametrize("engine", ENGINES)
def test_the_filter_draws_the_baked_variant(project, stage, engine):  # noqa: F811
    assert not stage.start(engine, "flag")
    for name, baked in project.variants.items():
        picture = drawn(stage, "recolored", name="flag", variant=name).crop((8, 8, 8 + 5, 8 + 4))
        error = np.abs(premultiplied(picture) - premultiplied(Image.fromarray(baked)))
        assert error.max() <= 1.5, (name, error.max(2))

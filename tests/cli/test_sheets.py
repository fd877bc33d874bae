"""Sheets that a rule of kind sprites cuts by a grid."""
import json

import pytest
from PIL import Image

from project import GOLD, schema


def color(cell):
    return (10 + 20 * cell, 90, 30, 255)


def draw(project, empty_cells=(), margin=0, spacing=0, gold=None):
    """Three columns and two rows of 4x5 cells. The gaps are white, so that a cut in the wrong place shows."""
    image = Image.new("RGBA", (12 + 2 * margin + 2 * spacing, 10 + 2 * margin + spacing), "white")
    for cell in range(6):
        x, y = margin + cell % 3 * (4 + spacing), margin + cell // 3 * (5 + spacing)
        fill = (9, 9, 9, 0) if cell in empty_cells else GOLD if cell == gold else color(cell)
        image.paste(fill, (x, y, x + 4, y + 5))
    (project.root / "art").mkdir(exist_ok=True)
    image.save(project.root / "art/hero.png")


def bake(project, settings=(), **sheet):
    project.rule("all", source="art", sheets=[{"match": "hero.png", **sheet}], settings=settings)
    schema("rule").validate(json.loads((project.root / "rules/all.json").read_text()))
    return project.report("bake", "--strict")["atlases"]["all"]


def frames(project, key="sprite"):
    animations = project.manifest("all")["animations"]
    return {name: [frame[key] for frame in animation] for name, animation in animations.items()}


@pytest.mark.parametrize("grid", [{"cell": [4, 5]}, {"columns": 3, "rows": 2}])
@pytest.mark.parametrize("gaps", [{}, {"margin": 2}, {"spacing": 1}, {"margin": 1, "spacing": 3}])
def test_cells_are_numbered_row_by_row(empty, grid, gaps):
    draw(empty, **gaps)
    bake(empty, **grid, **gaps)
    assert frames(empty) == {"hero": [f"hero/{cell}" for cell in range(6)]}
    for cell in range(6):
        assert empty.pixels("all", f"hero/{cell}") == [color(cell)] * 20


def test_empty_cells_keep_their_numbers_and_are_left_out_unless_asked_for(empty):
    draw(empty, empty_cells=[1, 5])
    bake(empty, cell=[4, 5])
    assert list(empty.manifest("all")["sprites"]) == ["hero/0", "hero/2", "hero/3", "hero/4"]
    bake(empty, cell=[4, 5], keep_empty=True)
    assert len(empty.manifest("all")["sprites"]) == 6


def test_names_and_animations(empty):
    draw(empty, empty_cells=[1, 5])
    animations = {"blink": {"row": 0}, "run": {"row": 1}, "down": {"column": 0}, "back": {"from": 4, "to": 2},
                  "nod": ["stand", 3, 0]}
    bake(empty, [{"match": "hero/nod", "frame_ms": 30}], cell=[4, 5], names=["stand"], animations=animations)
    assert frames(empty) == {
        "hero/blink": ["hero/stand", "hero/1", "hero/2"], "hero/run": ["hero/3", "hero/4"],
        "hero/down": ["hero/stand", "hero/3"], "hero/back": ["hero/4", "hero/3", "hero/2"],
        "hero/nod": ["hero/stand", "hero/3", "hero/stand"]}
    assert (frames(empty, "ms")["hero/nod"], frames(empty, "ms")["hero/down"]) == ([30] * 3, [100] * 2)
    bake(empty, cell=[4, 5], names=[None, None, "axe", None, "bow"])
    assert list(empty.manifest("all")["sprites"]) == ["hero/axe", "hero/bow"]


def test_an_edit_remakes_one_cell(empty):
    draw(empty, margin=1, spacing=1)
    bake(empty, cell=[4, 5], margin=1, spacing=1)
    draw(empty, margin=1, spacing=1, gold=4)
    assert bake(empty, cell=[4, 5], margin=1, spacing=1)["pages"] == 1
    assert empty.colors("all", "hero/4") == {GOLD}
    empty.run("verify")


def test_art_that_the_grid_leaves_over_is_a_warning(empty):
    draw(empty)
    empty.rule("all", source="art", sheets=[{"match": "hero", "cell": 5}])
    assert "art/hero.png: warning: cells of 5x5 leave out art" in empty.run("bake").stderr


@pytest.mark.parametrize("sheet, message", [
    ({}, "has no grid"),
    ({"cell": 4, "rows": 2}, "grid twice"),
    ({"cell": 13}, "too few for one of 13"),
    ({"cell": 4, "margin": 99}, "too few for one of 4"),
    ({"columns": 5}, "12 pixels cannot be cut into 5 columns"),
    ({"rows": 2, "names": ["a", "b", "c"]}, "3 names for the 2 cells"),
    ({"rows": 2, "names": ["a", "a"]}, 'two cells are named "a"'),
    ({"rows": 2, "animations": {"x": [2]}}, "has no cell 2"),
    ({"rows": 2, "animations": {"x": {"row": 2}}}, "has no row 2"),
    ({"rows": 2, "animations": {"x": {"from": 0}}}, "which cells"),
    ({"rows": 2, "animations": {"x": []}}, "has no frame"),
    ({"rows": 2, "names": [None], "animations": {"x": [0]}}, "no sprite"),
    ({"rows": 2, "names": ["stand"], "animations": {"x": ["stnad"]}}, 'did you mean "stand"'),
])
def test_mistakes_name_their_cause(empty, sheet, message):
    draw(empty)
    empty.rule("all", source="art", sheets=[{"match": "hero", **sheet}])
    assert message in empty.run("bake", status=1).stderr


def test_too_many_cells_are_refused(empty):
    empty.paint("art/hero.png", GOLD, (1500, 1500))
    empty.rule("all", source="art", sheets=[{"match": "hero", "cell": 1}])
    assert "past the limit of 2,000,000 cells" in empty.run("bake", status=1).stderr

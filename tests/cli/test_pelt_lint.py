"""The recipe linter, and the two ways to blend a pelt."""
import json

import pytest
from PIL import Image

DICTS = "art/dicts"
COAT = {"group_name": "FULL", "color": "base"}
SHADE = {"group_name": "FULL", "color": "shade"}
COLORS = {"base": "#C8C8C8", "shade": "#808080"}
BASE, GREY, MULTIPLIED = (200, 200, 200, 255), (128, 128, 128, 255), (100, 100, 100, 255)


def palettes(project, **changed):
    every = {"ASH": COLORS, "RED": COLORS, "TAN": COLORS, **changed}
    project.write(f"{DICTS}/pelt_color_palettes.json", json.dumps(every, indent=1))


def recipe(project, top=SHADE, order=("coat", "top"), exceptions=()):
    """The top layer is on line 3, and the exceptions on lines 5 and after."""
    project.write(f"{DICTS}/pelt_recipes/Tabby.json", "\n".join([
        f'{{"name": "Tabby", "layer_order": {json.dumps(order)},',
        f'"layers": {{"coat": {json.dumps(COAT)},',
        f'"top": {json.dumps(top)}}},',
        '"exceptions": [', ",\n".join(map(json.dumps, exceptions)), "]}"]))


def rule(project, **keys):
    project.rule("cats", kind="pelts", source="art", **keys)


@pytest.fixture
def cats(empty):
    """Cells of one pixel, two poses, and the groups FULL and HALF."""
    sheet = Image.new("RGBA", (4, 1), (255, 255, 255, 255))
    sheet.paste((255, 255, 255, 128), (2, 0, 4, 1))
    empty.paint("art/lineart.png", BASE, (2, 1))
    sheet.save(empty.root / "art/pelt_parts_masks.png")
    for name, content in {
        "pose_sprite_data": {"sheet_layout": [2, 1], "poses": ["kit", "adult"]},
        "masks_data": {"spritesheet": "pelt_parts_masks", "sprite_list": [["FULL", "HALF"]]},
        "pelt_to_recipe": {"Tabby": "Tabby", "Plain": "Plain"},
        "pelt_recipes/Plain": {"name": "Plain", "layer_order": ["1"], "layers": {"1": SHADE}},
    }.items():
        empty.write(f"{DICTS}/{name}.json", json.dumps(content))
    palettes(empty)
    recipe(empty)
    rule(empty)
    return empty


def found(project, *command, status=0):
    return [f"{one['file'].split('/')[-1]}:{one['line']}: {one['severity']}: {one['message']} / {one['note']}"
            for one in project.report(*command, status=status)["diagnostics"]]


def only_lint(project):
    """The one warning that fails `check --strict`, and of which a bake says nothing."""
    assert found(project, "bake", "--strict") == []
    [warning] = found(project, "check")
    project.run("check", "--strict", status=1)
    return warning


def pixel(project):
    return project.pixels("cats", "Tabby/ASH/kit")[0]


def test_sound_recipes_pass(cats, sample):
    recipe(cats, exceptions=[{"poses": "kit"}, {"colors": "RED"}, {"colors": "RED", "poses": "kit"}])
    assert found(cats, "check", "--strict") == []
    assert found(sample, "check", "--strict", "cats") == []


@pytest.mark.parametrize("exceptions, line, words", [
    ([{"colors": "REDD"}], 5, 'no palette "REDD", so this exception can never win / did you mean "RED"?'),
    ([{"colors": ["RED", "BLUE"]}], 5, 'no palette "BLUE" for this exception to match'),
    ([{"colors": "RED", "poses": "kitt"}], 5, 'no pose "kitt"'),
    ([{"colors": "RED"}, {"colors": ["RED", "TAN"]}], 5, "shadowed by the one at line 6"),
    ([{"colors": "RED", "poses": ["kit", "adult"]}, {"colors": "RED", "poses": "kit"}], 6, "the one at line 5"),
    ([{"colors": "RED"}, {"poses": "kit"}, {"poses": "adult"}], 5, "the ones at lines 6, 7"),
    ([{"colors": [], "poses": ""}], 5, "no condition"),
])
def test_a_faulty_exception_is_one_warning(cats, exceptions, line, words):
    recipe(cats, exceptions=exceptions)
    warning = only_lint(cats)
    assert warning.startswith(f"Tabby.json:{line}: warning:") and words in warning


def test_a_missing_colour_in_a_shadowed_exception_is_a_warning(cats):
    recipe(cats, exceptions=[{"poses": "kit", "layers": {"top": {"color": "shad"}}}, {"poses": "kit"}])
    assert found(cats, "bake") == []
    shadowed, missing = found(cats, "check")
    assert "shadowed" in shadowed
    assert missing.startswith('Tabby.json:5: warning: palettes ASH, RED, TAN have no colour "shad"')


def test_a_colour_in_one_palette_is_unused_and_not_lacking_in_the_rest(cats):
    palettes(cats, RED={**COLORS, "spare": "#000000"})
    assert only_lint(cats).startswith('pelt_color_palettes.json:9: warning: the colour "spare" is unused')


def test_a_lacking_colour_is_a_warning_until_it_is_drawn(cats):
    palettes(cats, RED={"base": "#000000"})
    assert [one.split(": ")[1] for one in found(cats, "check", status=1)] == ["error", "error"]
    rule(cats, colors="ASH")
    warning = only_lint(cats)
    assert warning.startswith('pelt_color_palettes.json:6: warning: palette RED has no colour "shade"')
    assert f"it is used at {DICTS}/pelt_recipes/Plain.json:1:" in warning


def test_only_its_own_palettes_need_the_colour_of_an_exception(cats):
    palettes(cats, RED={**COLORS, "rust": "#AA0000"})
    recipe(cats, exceptions=[{"colors": "RED", "layers": {"top": {"color": "rust"}}}])
    assert found(cats, "check", "--strict") == []


@pytest.mark.parametrize("top, words", [
    ({**SHADE, "color": "shad"}, 'no colour "shad"'),
    ({"pelt_name": "plane"}, 'no pelt "Plane"'),
    ({"pelt_name": "plain", "palette": "BLUE"}, 'unknown palette "BLUE"'),
    ({**SHADE, "opacity": None}, '"opacity" must be a number'),
    ({**SHADE, "opacity": "50"}, '"opacity" must be a number'),
])
def test_a_mistake_is_one_error_if_drawn_and_one_warning_if_not(cats, top, words):
    recipe(cats, top, exceptions=[{"poses": "kit"}])
    [error] = found(cats, "check", status=1)
    assert error.startswith("Tabby.json:3: error:") and words in error
    rule(cats, pelts="Plain")
    assert only_lint(cats) == error.replace("error", "warning")


@pytest.mark.parametrize("top, order, game, documented", [
    ({**SHADE, "blend_mode": "multiply", "opacity": 0}, ["coat", "top"], MULTIPLIED, BASE),
    ({"group_name": "HALF", "blend_mode": "mask", "opacity": 0}, ["coat", "top"], (200, 200, 200, 128), BASE),
    (SHADE, ["coat", ["top", "+opacity:0,blend_mode:multiply"]], MULTIPLIED, BASE),
    ({**SHADE, "blend_mode": "mulitply"}, ["coat", "top"], GREY, MULTIPLIED),
    (SHADE, ["coat", ["top", "+blend_mode:mulitply"]], GREY, MULTIPLIED),
    ({"pelt_name": "plain", "blend_mode": "multiply"}, ["coat", "top"], GREY, MULTIPLIED),
    ({**SHADE, "groupname": "HALF"}, ["top", ["coat", "+opacity:0"]], GREY, (128, 128, 128, 128)),
])
def test_the_game_warns_where_its_document_differs(cats, top, order, game, documented):
    recipe(cats, top, order, [{"poses": "adult"}])
    [warning] = found(cats, "bake")
    assert '"blending": "documented"' in warning and found(cats, "check") == [warning]
    assert pixel(cats) == game
    rule(cats, blending="documented")
    assert found(cats, "bake") == found(cats, "check") == []
    assert pixel(cats) == documented


def test_only_the_document_weights_multiply_by_alpha(cats):
    recipe(cats, {**SHADE, "group_name": "HALF", "blend_mode": "multiply", "opacity": 100})
    assert found(cats, "bake") == [] and pixel(cats) == MULTIPLIED
    rule(cats, blending="documented")
    cats.run("bake", "--strict")
    assert pixel(cats) == pytest.approx((150, 150, 150, 255), abs=1)


@pytest.mark.parametrize("mode", ["screen", "", 3])
def test_an_unknown_mode_is_normal_in_the_game_and_an_error_in_the_document(cats, mode):
    recipe(cats, {**SHADE, "blend_mode": mode})
    [warning] = found(cats, "bake")
    assert "documented" in warning and pixel(cats) == GREY
    rule(cats, blending="documented")
    [error] = found(cats, "bake", status=1)
    assert error.startswith("Tabby.json:3: error:") and "blend mode" in error


def test_an_unknown_blending_suggests_the_nearest(cats):
    rule(cats, blending="documnted")
    assert 'did you mean "documented"?' in cats.run("bake", status=1).stderr

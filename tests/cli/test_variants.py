"""Recoloured copies of sprites: by swap, tint, palette image and team colour."""
import json
import struct

import pytest
from PIL import Image, PngImagePlugin

from project import BLUE, GOLD, GREEN, RED, schema

CLEAR = (0, 0, 0, 0)


def hex_of(color):
    return "#%02x%02x%02x" % color[:3]


def draw(project, name, *rows):
    image = Image.new("RGBA", (len(rows[0]), len(rows)))
    image.putdata([color for row in rows for color in row])
    image.save(project.root / name)


def bake(project, variants, **keys):
    project.rule("units", source="art_src/units", variants=variants, **keys)
    schema("rule").validate(json.loads((project.root / "rules/units.json").read_text()))
    return project.report("bake", "units", "--strict")["atlases"]["units"]


def test_swaps_happen_at_once_keep_alpha_and_come_before_the_tint(project):
    draw(project, "art_src/units/flag.png", [RED, GREEN, (*RED[:3], 100), BLUE])
    swap = {hex_of(RED): hex_of(GREEN), hex_of(GREEN).upper(): hex_of(RED)}
    bake(project, {"other": {"swap": swap}, "dim": {"swap": swap, "tint": "#80ff00"}})
    assert project.pixels("units", "flag@other") == [GREEN, RED, (*GREEN[:3], 100), BLUE]
    assert project.pixels("units", "flag@dim")[0] == (20, 160, 0, 255)
    assert project.pixels("units", "flag")[0] == RED


def test_animations_follow_their_variants_whatever_those_are_called(project):
    bake(project, {"p1": {"tint": "#808080"}, "p2": {"tint": "#404040"}})
    animations = project.manifest("units")["animations"]
    assert list(animations) == ["walk", "walk@p1", "walk@p2"]
    assert [frame["sprite"] for frame in animations["walk@p2"]] == ["walk_1@p2", "walk_2@p2", "walk_3@p2"]


def test_a_variant_does_not_replace_an_animation_of_its_name(project):
    for number in 1, 2:
        draw(project, f"art_src/units/walk@red-{number}.png", [RED])
    project.rule("units", source="art_src/units", variants={"red": {"tint": "#808080"}})
    assert 'two animations would be named "walk@red"' in project.run("bake", "units", status=1).stderr


def test_each_row_of_a_palette_image_is_a_variant_and_is_remade_alone(project):
    palette = "art_src/units/skins.png"
    variants = {"skin": {"palette": palette}, "royal": {"palette": palette, "row": 1}}
    draw(project, palette, [RED, GREEN], [GOLD, CLEAR], [BLUE, RED])
    bake(project, variants)
    assert "skins" not in project.manifest("units")["sprites"]
    assert [project.colors("units", name) for name in ["walk_1@skin-1", "walk_2@skin-1", "walk_2@skin-2"]] == [
        {GOLD}, {GREEN}, {RED}]
    assert project.colors("units", "walk_1@royal") == {GOLD}
    draw(project, palette, [RED, GREEN], [GOLD, CLEAR], [BLUE, GOLD])
    assert bake(project, variants)["invalidated"] == 3


def test_key_colours_become_shades_of_a_team_colour(project):
    keys = [(150, 0, 150, 255), (75, 0, 75, 255), (255, 126, 255, 255)]  # their means are 100, 50 and 212
    draw(project, "art_src/units/flag.png", [*keys, GOLD])
    variants = {"red": {"team": "#c80000"}, "sea": {"team": ["#000040", "#0080c0", "#0080c0"]}}
    bake(project, variants, team_keys=[hex_of(key) for key in keys])
    assert project.pixels("units", "flag@red") == [(200, 0, 0, 255), (100, 0, 0, 255), (239, 184, 184, 255), GOLD]
    assert project.pixels("units", "flag@sea")[1] == (0, 64, 128, 255)

    draw(project, "keys.png", keys)
    assert bake(project, variants, team_keys="keys.png")["invalidated"] == 0
    assert bake(project, {**variants, "red": {"team": "#c90000"}}, team_keys="keys.png")["invalidated"] == 4


@pytest.mark.parametrize("variant, message", [
    ({"swop": {}}, 'did you mean "swap"'),
    ({"swap": {"red": "#000000"}}, '"red" is no colour'),
    ({"swap": {"#aa0000": "#000000", "#AA0000": "#ffffff"}}, "would become both"),
    ({"team": "#ff0000"}, "team_keys"),
    ({"palette": "nowhere.png"}, "there is no file"),
    ({"palette": "art_src/props/box.png", "row": 8}, "1 to 7"),
    ({"row": 1}, "palette"),
])
def test_a_mistake_in_a_variant_is_named(project, variant, message):
    project.rule("units", source="art_src/units", variants={"odd": variant})
    errors = project.run("bake", "units", status=1).stderr
    assert "rules/units.json:1:" in errors and message in errors


def test_a_palette_with_unusual_colours_gets_a_warning(empty):
    empty.paint("art/a.png", RED)
    linear = PngImagePlugin.PngInfo()
    linear.add(b"gAMA", struct.pack(">I", 100000))
    Image.new("RGBA", (1, 2), RED).save(empty.root / "pal.png", pnginfo=linear)
    empty.rule("a", source="art", variants={"v": {"palette": "pal.png"}})
    assert "pal.png: warning: this file has a gamma" in empty.run("bake").stderr

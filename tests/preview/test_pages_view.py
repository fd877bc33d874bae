"""The Pages view, and what the page shows of meshes, boxes, points, fonts, variants and reduced pages."""
import numpy as np
import pytest
from PIL import Image

from drawing import LINE, assert_is_the_kerned_line, bake_fonts, bake_nested
from project import BLUE, RED, noise
from run_time import bake_flag
from test_views import choose, decoded, picture

# For each pane, the page's pixel that is in its middle.
CENTRES = """$$('.pane:not([hidden]) .table').map((table) => {
    const [outer, inner] = [table, table.querySelector('img')].map((part) => part.getBoundingClientRect());
    const zoom = inner.width / table.querySelector('img').naturalWidth;
    return [outer.left + table.clientWidth / 2 - inner.left, outer.top + table.clientHeight / 2 - inner.top]
        .map((length) => length / zoom); })"""


@pytest.fixture
def large(empty):
    for number in range(100):
        empty.paint(f"art/tile{number}x.png", (number, 40, 90, 255), (190, 190))
    return empty


def test_two_formats_show_one_place_and_a_zoom_keeps_it(large, preview):
    large.rule("things", source="art", atlas={"image": ["png", "bc7"]})
    tab = preview(large, view="pages")
    sprites = large.manifest("things")["sprites"]
    name = min(sprites, key=lambda one: abs(sprites[one]["x"] - 900) + abs(sprites[one]["y"] - 700))
    middle = pytest.approx([sprites[name]["x"] + 95, sprites[name]["y"] + 95], abs=6)
    tab.press("+", "+", "/", *name, "Enter")
    for keys in [], ["+"], ["+", "+"], ["-"]:
        tab.press(*keys)
        assert tab.run(CENTRES) == [middle, middle]
    tab.run("$('.twin .table').scrollBy(300, 200)")
    tab.wait("$('.table').scrollLeft == $('.twin .table').scrollLeft")
    paths = "$$('path.selected, path.box').map((path) => path.getAttribute('d') != '')"
    assert tab.run(paths) == [True] * 4
    tab.press("Escape")
    assert tab.run(paths) == [True, False] * 2


def test_keys_turn_pages_and_the_largest_are_of_all(large, preview):
    large.paint("art/zz.png", RED, (300, 300))
    large.rule("things", source="art", atlas={"max_size": 1024})
    tab = preview(large, view="pages")
    pages = large.manifest("things")["pages"]
    tab.press(",")
    assert tab.texts(".page[aria-current=true] b") == [pages[-1]["file"]] and tab.texts(".largest span")[0] == "zz"
    tab.press(".", ".")
    assert tab.texts(".page[aria-current=true] b") == [pages[1]["file"]]


def test_a_reduced_page_lies_beside_the_exact_one_with_what_loses_most(empty, preview):
    empty.save("art/noisy.png", noise((16, 16), 1))
    empty.paint("art/flat.png", BLUE)
    empty.rule("things", source="art", atlas={"image": {"format": "png", "colors": 8}})
    tab = preview(empty, view="pages")
    reduced, exact = (decoded(address) for address in tab.run("$$('.sheet img').map((image) => image.src)"))
    assert len(reduced.getcolors()) <= 8 and len(exact.getcolors(999)) > 250
    assert tab.texts(".losses span")[0] == "noisy" and tab.texts(".losses span")[1].endswith(" dB")


def test_a_nested_sprite_is_seen_through_its_mesh(empty, preview):
    art = bake_nested(empty)
    tab = preview(empty)
    for name in sorted(art, key=lambda one: int(one[1:-1])):
        shown = np.asarray(decoded(tab.run("$('.panel canvas').toDataURL()")))
        assert {tuple(pixel) for pixel in shown[shown[..., 3] == 255]} == {
            tuple(pixel) for pixel in art[name][art[name][..., 3] > 0]}
        tab.press("ArrowRight")
    assert "vertices" in tab.texts(".panel dd")[-1]
    plain = tab.run("$('.panel canvas').toDataURL()")
    tab.press("m")
    assert tab.run("$('.panel canvas').toDataURL()") != plain
    tab.press("2")
    assert tab.wait("$('path.mesh')?.getAttribute('d')").count("z") == sum(
        len(sprite["mesh"]["triangles"]) // 3 for sprite in empty.manifest("nested")["sprites"].values())


def test_boxes_and_points_are_drawn_and_listed(empty, preview):
    empty.paint("art/gem.png", BLUE, (16, 16))
    empty.rule("things", source="art",
               settings=[{"match": "gem", "boxes": {"hit": [2, 2, 4, 6]}, "points": {"hand": [9, 9]}}])
    tab = preview(empty)
    assert tab.texts(".rows span") == ["hit", "2, 2, 4, 6", "hand", "9, 9"]
    colors = [len(decoded(tab.run("$('.panel canvas').toDataURL()")).getcolors())]
    tab.press("h")
    assert colors[0] - len(decoded(tab.run("$('.panel canvas').toDataURL()")).getcolors()) >= 2


def test_a_font_writes_the_users_own_line(empty, preview):
    bake_fonts(empty)
    tab = preview(empty, view="fonts")
    choose(tab, {"Font": "plain", "Your text": LINE + "?"})
    assert_is_the_kerned_line(empty, picture(tab, "plain, written"))
    assert tab.texts("figcaption")[0].endswith("it lacks ?")


def test_a_variant_that_is_not_baked_can_be_chosen(empty, preview):
    _, baked = bake_flag(empty)
    tab = preview(empty)
    choose(tab, {"Variant": "ghost"})
    shown = decoded(tab.run("$('.panel canvas').toDataURL()"))
    assert Image.fromarray(baked["ghost"]).getpixel((3, 0)) in {color for _, color in shown.getcolors()}

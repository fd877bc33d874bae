"""Warnings, override images and the class view of the kind `characters`, on two of the sample's items."""
import shutil

import pytest
from PIL import Image, ImageChops

from project import REPOSITORY, contents

BODY = "art_src/characters/scout"
SWEATER = f"{BODY}/items/top_sweater"
CLEAR, FIXED, NOT_ITEM = (0, 0, 0, 0), (255, 0, 255, 255), (128, 128, 128, 255)
BANDS = [(0, 64, 0, 255), (0, 128, 0, 255), (0, 192, 0, 255), (128, 255, 128, 255)]
SKIN, TEE, SHORTS = (255, 128, 0, 255), (0, 255, 255, 255), (0, 0, 255, 255)


@pytest.fixture
def dolls(empty):
    def other_items(folder, names):
        return set(names) - {"top_sweater", "hat_cap"} if folder.endswith("items") else []

    shutil.copytree(REPOSITORY / BODY, empty.root / BODY, ignore=other_items)
    empty.rule("dolls", kind="characters", source="art_src/characters")
    return empty


def load(project, name):
    with Image.open(project.root / name) as image:
        return image.convert("RGBA")


def change(project, name, edit):
    edit(load(project, name)).save(project.root / name)


def paint_override(project, frame, pixels):
    image = Image.new("RGBA", load(project, f"{frame}.png").size)
    for point, color in pixels.items():
        image.putpixel(point, color)
    image.save(project.root / f"{frame}.override.png")


def warnings(project):
    return [line for line in project.run("bake").stderr.splitlines() if ": warning: " in line]


def class_cell(project, name, column=0):
    project.run("render", "dolls", name, "--classes", "-o", "classes.png")
    view = load(project, "classes.png")
    side = view.height // 3
    return view.crop((column * side, 0, (column + 1) * side, side))


def points_in(image, color):
    return [(x, y) for y in range(image.height) for x in range(image.width) if image.getpixel((x, y)) == color]


def with_patch(image, color, side):
    image.paste(color, (1, 1, 1 + side, 1 + side))
    return image


def in_negative(image):
    """The green stays, and so does the silhouette."""
    image.putdata([(r, g, b, a) if g > max(r, b) + 20 else (255 - g,) * 3 + (a,) for r, g, b, a in image.getdata()])
    return image


@pytest.mark.parametrize("edit, fault", [
    (lambda image: image.convert("LA"), "has nothing in the stand-in colour #00ff00"),
    (lambda image: ImageChops.offset(image, 3, 0), "has drifted off the base"),
    (lambda image: ImageChops.offset(image, 0, -5), "has drifted off the base"),
    (in_negative, "has drifted off the base"),
    (lambda image: with_patch(image, (40, 180, 50, 255), 15), "covers an area of"),
])
def test_a_bad_edit_gets_one_warning_until_it_has_an_override(dolls, edit, fault):
    change(dolls, f"{SWEATER}/frame_2.png", edit)
    [warning] = warnings(dolls)
    assert warning.startswith(f'{SWEATER}/frame_2.png: warning: frame 2 of the item "top_sweater" {fault}')
    assert warnings(dolls) == [warning]
    dolls.run("bake", "--strict", status=1)
    paint_override(dolls, f"{SWEATER}/frame_2", {})
    dolls.run("bake", "--strict")


def test_an_item_in_the_wrong_colour_gets_one_warning(dolls):
    dolls.rule("dolls", kind="characters", source="art_src/characters", items={"hat_cap": {"stand_in": "#ff00ff"}},
               thresholds={"sure_hue_range": 20})
    [warning] = warnings(dolls)
    assert '"hat_cap" has nothing in the stand-in colour #ff00ff; 14 more' in warning


def test_a_base_that_holds_the_stand_in_colour_is_named(dolls):
    change(dolls, f"{BODY}/rotations/east.png", lambda image: with_patch(image, (40, 180, 50, 255), 2))
    [warning] = warnings(dolls)
    assert warning.startswith(f"{BODY}/rotations/east.png: warning: ")
    assert '"scout" holds the stand-in colour #00ff00 in 4 pixels' in warning
    paint_override(dolls, f"{BODY}/rotations/east", {})
    assert warnings(dolls) == []


def test_a_base_is_checked_against_an_items_own_stand_in(dolls):
    dolls.rule("dolls", kind="characters", source="art_src/characters", items={"hat_cap": {"stand_in": "#ff8000"}})
    assert any('"scout" holds the stand-in colour #ff8000' in warning for warning in warnings(dolls))


def test_an_override_forces_an_items_pixels_until_it_is_removed(dolls):
    dolls.run("bake")
    before = contents(dolls.out)
    *shades, fixed, gone = points_in(class_cell(dolls, "scout/top_sweater"), BANDS[2])[:6]
    painted = {**dict(zip(shades, BANDS)), fixed: FIXED, gone: NOT_ITEM}
    paint_override(dolls, f"{SWEATER}/frame_0", painted)
    dolls.run("bake", "--strict")

    shade_sheet, fixed_sheet = (load(dolls, f"out/dolls/scout/top_sweater{end}.png") for end in ["_shade", ""])
    assert [shade_sheet.getpixel(point)[0] for point in painted] == [60, 120, 180, 240, 0, 0]
    assert fixed_sheet.getpixel(fixed) == load(dolls, f"{SWEATER}/frame_0.png").getpixel(fixed)
    assert fixed_sheet.getpixel(gone) == CLEAR
    view = class_cell(dolls, "scout/top_sweater")
    assert {point: view.getpixel(point) for point in painted} == painted

    (dolls.root / f"{SWEATER}/frame_0.override.png").unlink()
    dolls.run("bake")
    assert contents(dolls.out) == before


def test_an_override_forces_a_bodys_pixels(dolls):
    points = points_in(class_cell(dolls, "scout"), TEE)[-4:]
    paint_override(dolls, f"{BODY}/rotations/south", dict(zip(points, [SKIN, TEE, SHORTS, FIXED])))
    dolls.run("bake", "--strict")
    for point, layer in zip(points, ["skin_shade", "top_tee_shade", "bottom_shorts_shade", "body"]):
        sheet = load(dolls, f"out/dolls/scout/{layer}.png")
        assert [other for other in points if sheet.getpixel(other)[3]] == [point]


def test_a_cell_of_the_class_view_is_an_override_that_changes_nothing(dolls):
    change(dolls, f"{SWEATER}/frame_1.png", lambda image: ImageChops.offset(image, 1, 0))
    dolls.run("bake", "--strict")
    before = contents(dolls.out / "dolls/scout")
    cell = class_cell(dolls, "scout/top_sweater", column=1)
    assert set(cell.getdata()) == {CLEAR, FIXED, NOT_ITEM, *BANDS}
    assert cell.getbbox() == load(dolls, f"{SWEATER}/frame_1.png").getchannel("A").getbbox()
    cell.save(dolls.root / f"{SWEATER}/frame_1.override.png")
    class_cell(dolls, "scout").save(dolls.root / f"{BODY}/rotations/south.override.png")
    dolls.run("bake", "--strict")
    assert contents(dolls.out / "dolls/scout") == before


@pytest.mark.parametrize("frame, color, nearest", [
    (f"{SWEATER}/frame_7", (2, 190, 0, 255), "#00c000"),
    (f"{SWEATER}/frame_7", (255, 0, 255, 128), "#ff00ff"),
    (f"{BODY}/rotations/north", (250, 120, 0, 255), "#ff8000"),
    (f"{BODY}/rotations/north", (255, 255, 255, 255), "#00ffff"),
])
def test_an_unknown_colour_in_an_override_is_named_and_changes_nothing(dolls, frame, color, nearest):
    dolls.run("bake")
    before = contents(dolls.out / "dolls/scout")
    paint_override(dolls, frame, {(20, 21): color})
    said = dolls.run("bake").stderr
    assert f"{frame}.override.png: warning: " in said
    assert "at 20,21" in said and f"did you mean {nearest}?" in said
    assert contents(dolls.out / "dolls/scout") == before

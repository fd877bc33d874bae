"""Art and rules as they really come. Most of these are faults that users report of other packers."""
import pytest
from PIL import Image

from png_flavours import all_flavours
from project import BLUE, GREEN, RED, contents


@pytest.fixture
def art(empty):
    """The atlas `art`, with pages of 64, over the folder art/."""
    empty.rule("art", source="art", atlas={"max_size": 64})
    return empty


def paint_block(project, name, size, box):
    image = Image.new("RGBA", size)
    image.paste(RED, box)
    (project.root / name).parent.mkdir(exist_ok=True)
    image.save(project.root / name)


def test_every_flavour_of_png_keeps_its_stored_values(empty):
    empty.rule("art", source="art", atlas={"trim": False}, color_profiles="ignore")
    flavours = all_flavours()
    for name, (file, _) in flavours.items():
        empty.write(f"art/{name}.png", file)
    empty.run("bake", "--strict")
    assert [name for name, (_, pixels) in flavours.items() if empty.pixels("art", name) != pixels] == []


def test_the_layout_does_not_follow_the_order_of_creation(art):
    outputs = []
    for order in [sorted, reversed]:
        folder = f"art{len(outputs)}"
        for name, color in order([("a", RED), ("b", BLUE)]):
            art.paint(f"art/{name}.png", color)
        art.run("bake", "--out", f"{folder}/out", "--cache", f"{folder}/cache")
        outputs.append(contents(art.root / folder / "out"))
        (art.root / "art").rename(art.root / folder / "art")
    assert outputs[0] == outputs[1]


def test_a_rename_a_deletion_and_a_rule_edit_are_each_noticed(baked):
    folder = baked.root / "art_src/units"
    (folder / "walk_3.png").rename(folder / "idle.png")
    baked.run("bake")
    assert list(baked.manifest("units")["sprites"]) == ["idle", "walk_1", "walk_2"]
    (folder / "idle.png").unlink()
    baked.run("bake")
    assert list(baked.manifest("units")["sprites"]) == ["walk_1", "walk_2"]
    baked.rule("units", source="art_src/units", atlas={"max_size": 10})
    baked.run("bake")
    assert len(baked.manifest("units")["pages"]) == 2


def test_a_blank_frame_keeps_its_size_and_its_turn(art):
    for number, color in enumerate([RED, (0, 0, 0, 0), BLUE]):
        art.paint(f"art/blink_{number}.png", color, (9, 34))
    art.run("bake")
    manifest = art.manifest("art")
    assert manifest["sprites"]["blink_1"] == {"w": 0, "h": 0, "offset": [0, 0], "size": [9, 34]}
    assert [frame["sprite"] for frame in manifest["animations"]["blink"]] == ["blink_0", "blink_1", "blink_2"]


def test_an_animation_plays_in_order_across_pages(art):
    for number, color in [(1, RED), (2, GREEN), (10, BLUE)]:
        art.paint(f"art/walk_{number}.png", color, (60, 60))
    art.run("bake")
    manifest = art.manifest("art")
    assert len(manifest["pages"]) == 3
    assert [art.colors("art", frame["sprite"]) for frame in manifest["animations"]["walk"]] == [{RED}, {GREEN}, {BLUE}]


def test_aliases_share_a_place_but_not_an_offset(art):
    paint_block(art, "art/a.png", (16, 16), (2, 2, 7, 7))
    paint_block(art, "art/b.png", (16, 16), (8, 8, 13, 13))
    art.run("bake")
    a, b = art.manifest("art")["sprites"].values()
    assert (a.pop("offset"), b.pop("offset")) == ([2, 2], [8, 8])
    assert a == b


def test_one_run_reports_every_sprite_that_does_not_fit_once_trimmed(art):
    for name, width in [("wide", 65), ("wider", 65), ("exact", 64)]:
        art.paint(f"art/{name}.png", RED, (width, 8))
    paint_block(art, "art/core.png", (100, 100), (45, 45, 55, 55))
    assert [found["file"] for found in art.report("bake", status=1)["diagnostics"]] == ["art/wide.png", "art/wider.png"]


def test_each_page_is_cropped_to_its_own_content(art):
    art.paint("art/large.png", RED, (60, 60))
    art.paint("art/small.png", BLUE, (8, 8))
    art.run("bake")
    assert [(page["w"], page["h"]) for page in art.manifest("art")["pages"]] == [(60, 60), (8, 8)]


def test_any_name_survives_the_c_locale(art):
    names = ["a", 'q"&<', "sub/a", "with space", "テスト"]
    for name in names:
        art.paint(f"art/{name}.png", RED)
    art.run("bake", "--strict", env={"LC_ALL": "C"})
    assert list(art.manifest("art")["sprites"]) == names


@pytest.mark.parametrize("resave", [
    lambda text: "\ufeff" + text,
    lambda text: text.replace("\n", "\r\n"),
    lambda text: "// saved by hand\n" + text.replace("{", "{ /* note */", 1),
    lambda text: text.rstrip().removesuffix("}") + ",}",
], ids=["byte-order mark", "CRLF", "comments", "trailing comma"])
def test_json_as_editors_save_it_gives_the_same_bytes(sample, empty, resave):
    empty.write("rules/cats.json", resave((sample.root / "rules/cats.json").read_text()))
    for name, data in contents(sample.root / "art_src/cats").items():
        empty.write(f"art_src/cats/{name}", resave(data.decode()) if name.endswith(".json") else data)
    empty.run("bake", "--strict")
    assert contents(empty.out / "cats") == contents(sample.out / "cats")

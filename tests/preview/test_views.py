"""The page's views of the kinds: the wardrobe, the grids of pelts, layers and hats, and tiled textures."""
import base64
import io
import json
import random
import shutil
import time

import pytest
from PIL import Image, ImageChops

from project import BLUE, GREEN, RED, REPOSITORY, Project

MARKUP = "<img src=x onerror=alert(1)>&amp;"


@pytest.fixture(scope="module")
def sample(program, tmp_path_factory):
    project = Project(program, tmp_path_factory.mktemp("sample"))
    for folder in ["rules", "art_src"]:
        (project.root / folder).symlink_to(REPOSITORY / folder)
    project.run("preview", "characters", "cats", "clan", "slimes", "hats", "heroes", "-o", "preview")
    return project


@pytest.fixture
def wardrobe(sample, tab):
    tab.open(sample.root / "preview", atlas="characters", view="wardrobe")
    return tab


def labelled(label):
    return f"$$('#view *').find((found) => found.ariaLabel === {json.dumps(label)})"


def choose(tab, choices):
    """Sets menus and colour wells, by their labels."""
    for label, value in choices.items():
        assert value == tab.run(f"""{{
            const control = {labelled(label)};
            control.value = {json.dumps(value)};
            for (const type of ["input", "change"]) control.dispatchEvent(new Event(type));
            control.value; }}""")


def click(tab, text):
    tab.run(f"$$('#view button').find((found) => found.textContent === {json.dumps(text)}).click()")


def decoded(address):
    return Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))).convert("RGBA")


def picture(tab, label):
    return decoded(tab.run(f"{labelled(label)}.toDataURL()"))


def labels(tab, selector="#view canvas"):
    return tab.run(f"$$({json.dumps(selector)}).map((found) => found.ariaLabel)")


def look_of(tab):
    return json.loads(tab.run("$('#view textarea').value"))


def rendered(project, *arguments):
    project.run("render", *arguments, "-o", "rendered.png")
    return Image.open(project.root / "rendered.png").convert("RGBA")


def flat(image):
    """Bytes that ignore the colour under clear pixels, which a canvas drops."""
    return Image.alpha_composite(Image.new("RGBA", image.size, (255, 0, 255, 255)), image).tobytes()


def frames_at(tab, label, times):
    """A playing canvas at each of these times, under a clock that the test turns."""
    tab.run("$('[data-keys=a]').click()")
    tab.run("{ window.requestAnimationFrame = (tick) => { window.tick = tick; return 0; }; }")
    tab.run("$('[data-keys=a]').click()")
    return [flat(decoded(tab.run(f"tick({now}), {labelled(label)}.toDataURL()"))) for now in times]


@pytest.mark.parametrize("seed", range(6))
def test_a_look_has_the_pixels_and_the_json_of_the_baker(sample, wardrobe, seed):
    dice = random.Random(seed)
    section = sample.manifest("characters")["characters"]

    def color():
        # Multiples of 10 often land on a half, where rounding can go wrong.
        return "#" + bytes(dice.randrange(0, 256, dice.choice([1, 10])) for _ in range(3)).hex()

    body = dice.choice(sorted(section["bodies"]))
    look = {"body": body, "skin": color(), "wear": {"top_tee": color(), "bottom_shorts": color()}}
    choices = {"body": body, "skin colour": look["skin"]} | {f"{item} colour": c for item, c in look["wear"].items()}
    for slot in dice.sample(section["slots"], len(section["slots"])):
        items = [item for item in section["bodies"][body]["items"] if section["items"][item]["slot"] == slot]
        choices[slot] = dice.choice(["", *items])
        if choices[slot]:
            look["wear"][choices[slot]] = choices[f"{slot} colour"] = color()
    choose(wardrobe, choices)
    assert look_of(wardrobe) == look
    shown, baked = picture(wardrobe, "Every frame"), rendered(sample, "characters", "--look", json.dumps(look))
    assert (shown.size, flat(shown)) == (baked.size, flat(baked))


@pytest.mark.parametrize("direction", ["south", "west"])
def test_a_look_of_the_rule_walks_as_it_was_baked(sample, wardrobe, direction):
    choose(wardrobe, {"Start from": "crowd/3"})
    manifest = sample.manifest("characters")
    assert look_of(wardrobe) == manifest["characters"]["looks"]["crowd/3"]
    walk = manifest["animations"][f"crowd/3/{direction}"]
    baked = [flat(rendered(sample, "characters", frame["sprite"])) for frame in walk]
    assert frames_at(wardrobe, f"Walking {direction}", [0, 199, 200, 399, 400]) == [*baked, baked[0]]


def test_the_wardrobe_works_by_keyboard(sample, wardrobe):
    choose(wardrobe, {"Start from": "crowd/1", "hat": ""})
    wardrobe.run(f"{labelled('hat')}.focus()")
    wardrobe.press("ArrowDown", "ArrowDown")
    before = look_of(wardrobe)["wear"]
    assert "hat_wizard" in before and "hat_cap" not in before
    wardrobe.press("Tab", "Tab", "ArrowRight")
    palette = sample.manifest("characters")["characters"]["palette"]
    assert look_of(wardrobe)["wear"] == before | {"hat_wizard": palette[palette.index(before["hat_wizard"]) + 1]}


def test_a_random_look_is_copied_and_outlives_a_change_of_view(wardrobe):
    click(wardrobe, "Random")
    look = look_of(wardrobe)
    wardrobe.run("{ navigator.clipboard.writeText = async (text) => { window.copied = text; }; }")
    click(wardrobe, "Copy JSON")
    assert json.loads(wardrobe.wait("window.copied")) == look
    for view in ["pages", "wardrobe"]:
        wardrobe.run(f"location.hash = 'atlas=characters&view={view}'")
        wardrobe.wait(f"$('#view').dataset.view === '{view}'")
    assert look_of(wardrobe) == look


def test_a_body_takes_off_what_it_lacks(empty, preview):
    for body, item in [("scout", "hat_cap"), ("smith", "hair_long")]:
        (empty.root / "art" / body / "items").mkdir(parents=True)
        for part in ["rotations", "walk4", f"items/{item}"]:
            (empty.root / "art" / body / part).symlink_to(REPOSITORY / "art_src/characters" / body / part)
    empty.rule("folk", "characters", source="art")
    tab = preview(empty, view="wardrobe")
    choose(tab, {"hat": "hat_cap", "body": "smith"})
    assert sorted(look_of(tab)["wear"]) == ["bottom_shorts", "top_tee"]
    assert labels(tab, ".doll select") == ["body", "hair"]
    choose(tab, {"body": "scout"})
    assert "hat_cap" in look_of(tab)["wear"]


def test_pelts_are_a_grid_of_pattern_by_palette(sample, tab):
    tab.open(sample.root / "preview", atlas="cats", view="pelts")
    choose(tab, {"Which pose": "sitting"})
    sitting = [name for name in sample.manifest("cats")["sprites"] if name.endswith("/sitting")]
    rows, columns = tab.texts("#view tbody th"), tab.texts("#view thead th")
    assert labels(tab) == [f"{pelt}/{palette}/sitting" for pelt in rows for palette in columns] == sorted(sitting)
    assert flat(picture(tab, sitting[7])) == flat(rendered(sample, "cats", sitting[7]))
    choose(tab, {"Columns": "pose", "Which palette": "INK"})
    assert sorted(labels(tab)) == sorted(name for name in sample.manifest("cats")["sprites"] if "/INK/" in name)


def test_a_list_of_cats_has_no_grid(sample, tab):
    tab.open(sample.root / "preview", atlas="clan")
    assert tab.texts("#tabs button") == ["Sprites", "Pages"]


def test_layers_play_their_frames_or_lay_them_out(sample, tab):
    tab.open(sample.root / "preview", atlas="slimes", view="layers")
    assert sorted(labels(tab)) == sorted(sample.manifest("slimes")["animations"])
    choose(tab, {"Frames": "apart", "Rows": "frame", "Which mood": "cross"})
    assert labels(tab)[::4] == [f"slime/lime/cross/{frame}" for frame in range(4)]
    apart = [flat(picture(tab, name)) for name in labels(tab)[::4]]
    choose(tab, {"Frames": "played"})
    assert frames_at(tab, "slime/lime/cross", [159, 160, 320, 480]) == apart
    choose(tab, {"Name": "blob/{palette}"})
    assert labels(tab) == ["blob/lime", "blob/berry", "blob/tide", "blob/honey"]


def test_a_grid_of_10000_sprites_is_drawn_in_parts(empty, preview):
    empty.paint("art/dot.png", RED, (2, 2))
    empty.rule("dots", "layers", source="art", axes={"a": 100, "b": 100}, sprites={"{a}/{b}": "dot.png"})
    tab = preview(empty, view="layers")
    assert len(labels(tab)) == 32 * 32
    choose(tab, {"Range of a": "96 to 99", "Range of b": "96 to 99"})
    assert labels(tab) == [f"{a}/{b}" for a in range(96, 100) for b in range(96, 100)]


def test_a_grid_marks_what_was_repainted_and_zooms_by_key(empty, preview):
    empty.rule("dots", "layers", source="art", axes={"n": 2}, sprites={"{n}": "{n}.png"})
    empty.paint("art/0.png", RED)
    for color in [GREEN, BLUE]:
        empty.paint("art/1.png", color)
        tab = preview(empty, view="layers")
    assert labels(tab, "#view .repainted") == ["1"]
    width = tab.run("$('#view canvas').clientWidth")
    tab.press("+")
    assert tab.run("$('#view canvas').clientWidth") > width


def test_names_stay_text(empty, preview):
    empty.paint("art/dot.png", RED)
    words = [MARKUP, "__proto__", "$&"]
    empty.rule("dots", "layers", source="art", axes={"constructor": words, "b": words, "c": words},
               sprites={"{constructor}/{b}/{c}": "dot.png", "lone": "dot.png"})
    tab = preview(empty, view="layers")
    choose(tab, {"Which c": "$&"})
    assert tab.texts("#view th") == words + words
    assert labels(tab) == [f"{a}/{b}/$&" for a in words for b in words]
    assert tab.texts("#view img") == []
    choose(tab, {"Name": "lone"})
    assert labels(tab) == ["lone"]


def test_hats_are_worn_in_each_teams_colour(sample, tab):
    tab.open(sample.root / "preview", atlas="hats", view="hats")
    manifest = sample.manifest("hats")
    assert sorted(labels(tab)) == sorted(manifest["animations"])
    assert tab.texts("#view thead th") == manifest["hats"]["hats"]["bobble"]["teams"]
    baked = [flat(rendered(sample, "hats", f"propeller/teal/{frame}")) for frame in (0, 2)]
    assert frames_at(tab, "propeller/teal", [0, 2 * 128]) == baked


def test_a_hat_without_a_wearer_bounces_within_its_picture(empty, preview):
    empty.paint("art/box.png", RED, (32, 32))
    empty.rule("hats", "hats", source="art")
    tab = preview(empty, view="hats")
    box = Image.new("RGBA", (32, 32), RED).crop((0, -1, 32, 33))
    bounced = [flat(ImageChops.offset(box, 0, down)) for down in (0, 1, -1)]
    assert frames_at(tab, "box", [0, 2 * 128, 16 * 128]) == bounced


def test_textures_are_tiled(empty, preview):
    for name, color in [("grass", GREEN), ("sea", BLUE)]:
        empty.write(f"art/{name}.json", json.dumps({"color": f"mix(#{bytes(color).hex()}, #ffffff, x * y / (w * h))"}))
    empty.rule("ground", "textures", source="art", sizes={"big": [20, 12], "small": [4, 4]}, duals=["grass+sea"])
    tab = preview(empty, view="textures")
    choose(tab, {"Type": "grass+sea", "Size": "big", "Across": "2", "Down": "2"})
    tiled, tile = picture(tab, "grass+sea/big, tiled"), rendered(empty, "ground", "grass+sea/big")
    assert tiled.size == (40, 24)
    assert [flat(tiled.crop((x, y, x + 20, y + 12))) for x in (0, 20) for y in (0, 12)] == [flat(tile)] * 4


def test_a_texture_of_2048_pixels_is_tiled(empty, preview):
    empty.write("art/sea.json", json.dumps({"color": "#3050c0"}))
    empty.rule("ground", "textures", source="art", sizes={"big": [2048, 2048]})
    tab = preview(empty, view="textures")
    assert tab.run("[$('#view canvas').width, $('#view canvas').height]") == [4096, 4096]


def test_a_tileset_is_shown_with_its_numbers(empty, preview):
    empty.paint("art/tiles.png", GREEN, (32, 16))
    empty.rule("level", source="art", atlas={"extrude": 1}, sheets=[{"match": "tiles.png", "cell": 8, "tileset": True}])
    tab = preview(empty)
    assert picture(tab, "tiles").tobytes() == Image.open(empty.out / "level/tiles.png").convert("RGBA").tobytes()
    assert tab.texts("figcaption") == ["tiles.png: 4 × 2 tiles of 8 × 8, margin 1, spacing 2"]


@pytest.mark.parametrize("direction", ["south", "west"])
def test_a_doll_does_each_move_in_own_colours_with_hidden_hair(sample, tab, direction):
    tab.open(sample.root / "preview", atlas="heroes", view="wardrobe")
    choose(tab, {"Start from": "knight", "Move": "jump"})
    manifest = sample.manifest("heroes")
    assert look_of(tab) == manifest["characters"]["looks"]["knight"]
    jump = manifest["animations"][f"knight/jump/{direction}"]
    baked = [flat(rendered(sample, "heroes", frame["sprite"])) for frame in jump]
    assert frames_at(tab, f"jump {direction}", [90 * at for at in range(len(jump) + 1)]) == [*baked, baked[-1]]


def test_a_look_outlives_a_reload(wardrobe):
    click(wardrobe, "Random")
    look = look_of(wardrobe)
    wardrobe.reload()
    assert look_of(wardrobe) == look


def test_a_look_follows_a_rule_that_is_saved_in_quick_succession(empty, tab, watching):
    shutil.copytree(REPOSITORY / "art_src/characters/scout", empty.root / "art/scout")

    def save(skin):
        empty.rule("folk", "characters", source="art", looks={"ada": {"body": "scout", "skin": skin}}, crowd=20)

    save("#101010")
    with watching(empty, view="wardrobe"):
        choose(tab, {"Start from": "ada"})
        for level in range(0x20, 0x40):
            save(f"#{level:02x}0000")
            time.sleep(0.01)
        tab.wait("$('#view textarea')?.value.includes('#3f0000')")
        assert tab.texts("#tabs button") == ["Sprites", "Wardrobe", "Pages"]


def test_the_search_and_the_keys_work_in_a_grid(sample, tab):
    tab.open(sample.root / "preview", atlas="cats", view="pelts")
    names, columns = labels(tab), len(tab.texts("#view thead th"))
    tab.press("ArrowRight", "ArrowDown")
    assert labels(tab, "#view .selected") == [names[columns + 1]]
    tab.press("/", *"ink sitting", "Enter")
    assert labels(tab) == sorted(name for name in sample.manifest("cats")["sprites"] if name.endswith("/INK/sitting"))
    plain = picture(tab, labels(tab)[0]).getcolors(9999)
    tab.press("t")
    assert {color for _, color in picture(tab, labels(tab)[0]).getcolors(9999)} - {color for _, color in plain}
    tab.press("Escape")
    assert labels(tab) == [name.rpartition("/")[0] + "/sitting" for name in names]


@pytest.mark.parametrize("width", [500, 900])
def test_every_view_is_usable_in_a_narrow_window(sample, tab, width):
    tab.resize(width, 760)
    try:
        for atlas, view, area in [("cats", "sprites", ".shelf"), ("cats", "pages", ".table"),
                                  ("cats", "pelts", ".kind-stage"), ("characters", "wardrobe", ".doll")]:
            tab.open(sample.root / "preview", atlas=atlas, view=view)
            across, down = tab.run(f"[$('{area}').clientWidth, $('{area}').clientHeight]")
            assert across > 0.6 * width and down > 300, view
            assert tab.run("[document.body, $('#view')].every((part) => part.scrollWidth <= part.clientWidth)"), view
    finally:
        tab.resize(*tab.SIZE)


def sample_rule(project, name, **keys):
    """One of the sample's rules, with other keys."""
    (project.root / "art_src").symlink_to(REPOSITORY / "art_src")
    project.rule(name, **json.loads((REPOSITORY / f"rules/{name}.json").read_text()) | keys)


def test_a_doll_is_whole_at_another_scale_and_without_an_excluded_sheet(empty, preview):
    sample_rule(empty, "characters", atlas={"scales": [2, 1]}, crowd=0, exclude="scout/hat_cap.png",
                rename={"witch/{rest}": "hag/{rest}"})
    tab = preview(empty, view="wardrobe")
    shown, baked = picture(tab, "Every frame"), rendered(empty, "characters", "--look", json.dumps(look_of(tab)))
    assert flat(shown) == flat(baked)
    choose(tab, {"hat": "hat_cap"})
    assert flat(picture(tab, "Every frame")) != flat(baked)


@pytest.mark.parametrize("atlas, view, keys, shown, gone", [
    ("hats", "hats", {"rename_animations": {"bobble/{team}": "{team}-cap"}, "exclude": "wizard"}, "teal-cap", "wizard"),
    ("slimes", "layers", {"rename": {"slime/{rest}": "goo-{rest}"},
                          "rename_animations": {"slime/{rest}": "ooze/{rest}"},
                          "exclude": "slime/lime/**"}, "ooze/tide/cross", "ooze/lime/cross"),
    ("cats", "pelts", {"rename": {"{pelt}/{palette}/{pose}": "{pose}-{palette}-{pelt}"}, "exclude": "*/INK/*"},
     "-COCOA-Tiger", "-INK-"),
])
def test_a_grid_follows_renames_and_exclusions(empty, preview, atlas, view, keys, shown, gone):
    sample_rule(empty, atlas, **keys)
    found = " ".join(labels(preview(empty, view=view)))
    assert shown in found and gone not in found


def test_tiled_textures_follow_renames_and_exclusions(empty, preview):
    for name in "grass", "sea":
        empty.write(f"art/{name}.json", json.dumps({"color": "#3050c0"}))
    empty.rule("ground", "textures", source="art", sizes={"small": [4, 4], "big": [8, 8]}, exclude="grass/small",
               rename={"{type}/{size}": "{size}-{type}"})
    assert labels(preview(empty, view="textures")) == ["big-grass, tiled"]


def test_a_whole_name_finds_its_cell_which_stays_selected(sample, tab):
    tab.open(sample.root / "preview", atlas="cats", view="pelts")
    tab.press("/", *"Tiger/COCOA/sleeping")
    assert labels(tab) == ["Tiger/COCOA/sleeping"]
    tab.press("Escape")
    assert labels(tab, "#view .selected") == ["Tiger/COCOA/sleeping"] and len(labels(tab)) > 1
    choose(tab, {"Which pose": "sitting"})
    assert labels(tab, "#view .selected") == ["Tiger/COCOA/sitting"]


@pytest.mark.parametrize("first_frames", [0, 1])
def test_layers_play_though_the_first_combination_does_not(empty, preview, first_frames):
    empty.paint("art/dot.png", RED, (40, 40))
    empty.rule("dots", "layers", source="art", axes={"a": 2, "b": 2, "f": 3}, frames="f",
               variants={"dim": {"tint": "#808080"}},
               animations=[{"when": {"a": 0, "b": 0}, "frames": first_frames}], sprites={"{a}/{b}/{f}": "dot.png"})
    tab = preview(empty, view="layers")
    assert labels(tab) == ["0/0", "0/1", "1/0", "1/1"][1 - first_frames:] and tab.texts(".zoom output") == ["3×"]
    choose(tab, {"Variant": "dim"})
    assert labels(tab)[-1] == "1/1@dim"


def test_an_emptied_slot_keeps_its_colour_and_a_reload_the_scroll(wardrobe):
    choose(wardrobe, {"hat": "hat_cap", "hat colour": "#123456"})
    for hat in "", "hat_wizard":
        choose(wardrobe, {"hat": hat})
    assert look_of(wardrobe)["wear"]["hat_wizard"] == "#123456"
    wardrobe.resize(700, 500)
    try:
        wardrobe.run("$('#view').scrollTop = 120")
        wardrobe.reload()
        assert wardrobe.run("$('#view').scrollTop") == 120
    finally:
        wardrobe.resize(*wardrobe.SIZE)

"""The Sprites and Pages views."""
import base64
import io
import json
import random

import pytest
from PIL import Image

from project import BLUE, GREEN, RED, noise

NAMES = ".exhibit .name"
SELECTED = ".panel h3"


def picture(tab, selector=".exhibit canvas"):
    address = tab.run(f"$({json.dumps(selector)}).toDataURL()")
    return Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))).convert("RGBA")


def zoom(tab):
    return int(tab.texts(".zoom output")[0].rstrip("×"))


def search(tab, text):
    tab.press("/")
    tab.run(f"document.activeElement.select(), document.execCommand('insertText', false, {json.dumps(text)})")


def picture_at(tab, time):
    """The first tile, with the page's clock stopped at a time."""
    tab.run(f"performance.now = () => {time}; new Promise((done) => requestAnimationFrame(done))")
    return picture(tab)


def box_of(image, color):
    mask = Image.new("1", image.size)
    mask.putdata([pixel == color for pixel in image.getdata()])
    return mask.getbbox()


@pytest.fixture
def art(empty):
    empty.rule("things", source="art")
    return empty


def test_zoomed_sprites_have_the_pixels_of_the_art_even_if_stored_turned(art, preview):
    chance = random.Random(1)
    art.rule("things", source="art", atlas={"rotate": True, "padding": 0, "max_size": 16})
    drawn = {}
    for name, size in {"tall": (5, 16), "wide": (16, 5)}.items():
        drawn[name] = Image.frombytes("RGB", size, chance.randbytes(size[0] * size[1] * 3)).convert("RGBA")
        art.paint(f"art/{name}.png", RED)
        drawn[name].save(art.root / f"art/{name}.png")
    tab = preview(art)
    assert any(sprite.get("rotated") for sprite in art.manifest("things")["sprites"].values())
    before = zoom(tab)
    tab.press("+")
    scale = zoom(tab)
    assert scale > before
    for name, image in drawn.items():
        shown = picture(tab, f"[title={name}] canvas")
        wanted = image.resize((image.width * scale, image.height * scale), Image.NEAREST)
        assert shown.crop(shown.getbbox()).tobytes() == wanted.tobytes()


def test_each_frame_lasts_its_own_time_and_is_shifted(art, preview):
    art.paint("art/hop_1.png", RED)
    art.paint("art/hop_2.png", GREEN)
    art.rule("things", source="art", frame_ms=70, settings=[{"match": "hop_2", "frame_ms": 200}])
    tab = preview(art)
    colors = [picture_at(tab, time).getcolors() for time in (69, 70, 269, 270)]
    assert [[color for _, color in each if color[3]] for each in colors] == [[RED], [GREEN], [GREEN], [RED]]

    # No rule of this kind shifts a frame, so the data is edited.
    [data] = [part for part in (art.root / "preview/data").glob("*.js") if r'\"ms\"' in part.read_text()]
    data.write_text(data.read_text().replace(r'\"ms\"', r'\"dx\": 2, \"dy\": -1, \"ms\"', 1))
    tab.open(art.root / "preview")
    first, second = picture_at(tab, 0).getbbox(), picture_at(tab, 70).getbbox()
    assert (first[0] - second[0], first[1] - second[1]) == (2 * zoom(tab), -zoom(tab))

    tab.press("a")
    assert picture_at(tab, 0).getbbox() == second


def test_trim_boxes_and_pivots_lie_where_the_manifest_says(art, preview):
    art.paint("art/gem.png", RED)
    image = Image.new("RGBA", (16, 16))
    image.paste(RED, (2, 3, 8, 7))
    image.save(art.root / "art/gem.png")
    art.rule("things", source="art", settings=[{"match": "gem", "pivot": [0.5, 0.75]}])
    tab = preview(art)
    tab.press("t")
    shown, scale = picture(tab), zoom(tab)
    left, top, right, bottom = box_of(shown, RED)
    assert box_of(shown, (0, 224, 255, 255)) == (left - 1, top - 1, right + 1, bottom + 1)
    cross = box_of(shown, (255, 61, 154, 255))
    assert (cross[0] + 5, cross[1] + 5) == (left + 6 * scale, top + 9 * scale)
    assert tab.texts(".panel dd")[:2] == ["16 × 16", "6 × 4 at 2, 3"]
    assert tab.texts(".sources code") == ["art/gem.png"]


def test_search_and_selection_work_by_keyboard(art, preview):
    for name in ("orc/axe", "orc/Bow", "elf/bow"):
        art.paint(f"art/{name}.png", RED)
    tab = preview(art)
    tab.press("/", *"bow")
    assert tab.texts(NAMES) == ["elf/bow", "orc/Bow"]
    tab.press("Enter", "ArrowRight")
    assert tab.texts(SELECTED) == ["orc/Bow "]
    search(tab, "axe.png")
    assert tab.texts(NAMES) == ["orc/axe"]
    search(tab, "(")
    assert tab.texts(NAMES) == [] and tab.texts(".panel") == ["Nothing matches."]


def test_names_are_text(art, preview):
    names = ["__proto__", "constructor", "<b id=bold>a & 'b'", "猫 #1%"]
    for name in names:
        art.paint(f"art/{name}.png", RED)
    tab = preview(art)
    assert sorted(tab.texts(NAMES)) == sorted(names)
    for name in names:
        search(tab, name)
        assert tab.texts(".sources code") == [f"art/{name}.png"]
        assert box_of(picture(tab), RED)
        assert tab.run("$$('#bold').length") == 0


def test_of_ten_thousand_sprites_only_those_in_sight_are_drawn(art, preview):
    art.paint("art/tile.png", BLUE, (400, 400))
    art.rule("things", source="art", animations=False, sheets=[{"match": "tile.png", "cell": 4}])
    tab = preview(art)
    assert tab.texts(".tally") == ["10,000 of 10,000"]
    tab.press("/", "Enter", "End")
    assert "9999" in tab.texts(".exhibit[aria-selected=true]")[0]
    assert 10 < tab.run("$$('canvas').length") < 200


def test_an_atlas_of_blanks_is_shown(art, preview):
    art.paint("art/nothing.png", (0, 0, 0, 0))
    assert preview(art, view="pages").texts(".panel dd") == ["8 × 8", "blank"]


def test_pages_count_a_shared_box_once(art, preview):
    art.paint("art/big.png", RED, (30, 20))
    art.paint("art/copy.png", RED, (30, 20))
    art.paint("art/small.png", GREEN, (4, 6))
    tab = preview(art)
    tab.press("2")
    tab.wait("$('#view').dataset.view == 'pages'")
    manifest = art.manifest("things")
    [page] = manifest["pages"]
    assert tab.texts(".page span") == [f"{62400 / (page['w'] * page['h']):.1f}% full", f"{page['w']} × {page['h']}",
                                       f"{manifest['files'][page['file']]['bytes']} bytes"]
    assert tab.texts(".largest span") == ["big and 1 more", "30 × 20", "small", "4 × 6"]
    tab.run("$$('.largest button')[1].click()")
    small = manifest["sprites"]["small"]
    assert tab.run("$('path.selected').getAttribute('d')") == f"M{small['x']} {small['y']}h4v6h-4z"


def test_premultiplied_pages_are_drawn_with_their_soft_edges(art, preview):
    art.paint("art/mist.png", (240, 200, 120, 128))
    art.rule("things", source="art", atlas={"premultiply": True})
    shown = picture(preview(art))
    assert shown.getpixel((shown.width // 2, shown.height // 2)) == pytest.approx((240, 200, 120, 128), abs=2)


def test_a_pivot_outside_its_sprite_is_drawn(art, preview):
    art.paint("art/bird.png", RED)
    art.rule("things", source="art", settings=[{"match": "bird", "pivot": [0.5, 2]}])
    shown = picture(preview(art), ".panel canvas")
    (_, top, _, bottom), cross = box_of(shown, RED), box_of(shown, (255, 61, 154, 255))
    assert cross[1] + 5 == top + 2 * (bottom - top)


def test_large_art_is_seen_at_its_size(art, preview):
    pixels = noise((1500, 1100), 1)
    art.save("art/sky.png", pixels)
    tab = preview(art)
    tab.press("f")
    shown = picture(tab, ".cover canvas")
    assert shown.crop(shown.getbbox()).tobytes() == pixels.tobytes()
    assert tab.run("$('.cover').scrollWidth") >= 1500
    tab.press("Escape")
    assert tab.run("$('.cover').hidden")


def test_a_map_is_shown_in_place_of_the_colours(art, preview):
    art.paint("art/gem.png", RED)
    art.paint("art/gem_n.png", BLUE)
    art.rule("things", source="art", maps={"normal": {"suffix": "_n"}})
    tab = preview(art)
    tab.run("{ const menu = $('[aria-label=Map]'); menu.value = 'normal'; menu.onchange(); }")
    assert box_of(picture(tab), BLUE) and not box_of(picture(tab), RED)


def test_a_compressed_page_lies_beside_the_lossless_one(art, preview):
    image = Image.new("RGBA", (16, 16), RED)
    image.paste(BLUE, (0, 8, 16, 16))
    art.paint("art/flag.png", RED)
    image.save(art.root / "art/flag.png")
    art.rule("things", source="art", atlas={"image": ["png", "bc7"]})
    tab = preview(art, view="pages")
    [page] = art.manifest("things")["pages"]
    assert tab.run("$$('.sheet img').map((image) => image.alt)") == [page["file"], page["alternatives"]["bc7"]]
    address = tab.run("$('.twin img').src")
    twin = Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))).convert("RGBA")
    assert twin.getpixel((4, 2)) == pytest.approx(RED, abs=2) and twin.getpixel((4, 13)) == pytest.approx(BLUE, abs=2)

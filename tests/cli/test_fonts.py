"""Fonts on the sprites' pages."""
import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageFont

from paintings import FONT, flat, install_font
from project import BLUE, RED, contents, noise, schema
from watching import until, watching

TITLE = {"file": "Sans.ttf", "size": 32, "characters": "AVTo. "}
BITMAP = """info face="Old \xe9" size=-8 padding=1,0,1,0
common lineHeight=10 base=8 scaleW=16 scaleH=8 pages=1
page id=0 file="%s"
char id=32 x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=3 page=0
char id=65  x=0 y=0 width=6 height=8 xoffset=-1 yoffset=1 xadvance=6 page=0 letter="A"
char id=34 x=8 y=2 width=4 height=3 xoffset=1 yoffset=0 xadvance=5 page=0 letter=\"\"\"
kerning first=65 second=34 amount=-2
kerning first=65 second=99 amount=-2
"""


@pytest.fixture
def art(empty):
    install_font(empty)
    empty.paint("art/gem.png", RED)
    return empty


def bake(project, font=TITLE, **keys):
    project.rule("a", source="art", fonts={"title": font}, **keys)
    schema("rule").validate(json.loads((project.root / "rules/a.json").read_text()))
    project.run("bake", "--strict")
    schema("manifest").validate(project.manifest("a"))
    return project.manifest("a")["fonts"]["title"]


def refusal(project, font, name="title", **keys):
    project.rule("a", source="art", fonts={name: font}, **keys)
    return project.run("bake", status=1).stderr


def glyph(project, character, atlas="a"):
    manifest = project.manifest(atlas)
    entry = manifest["fonts"]["title"]["glyphs"][character]
    page = np.asarray(Image.open(project.out / atlas / manifest["pages"][entry["page"]]["file"]).convert("RGBA"))
    return page[entry["y"]:entry["y"] + entry["h"], entry["x"]:entry["x"] + entry["w"]]


def records(text, tag):
    return [{key: value.strip('"') for key, value in re.findall(r'(\w+)=("[^"]*"|\S+)', line)}
            for line in text.splitlines() if line.startswith(tag + " ")]


def test_the_metrics_and_the_kerning_are_the_fonts_own(art):
    font = bake(art)
    large = ImageFont.truetype(str(FONT), 2048)
    assert (font["size"], font["base"], font["line_height"]) == (32, 30, 37)
    assert set(font["glyphs"]) == set("AVTo. ") and "page" not in font["glyphs"][" "]
    for first, entry in font["glyphs"].items():
        assert abs(entry["advance"] - large.getlength(first) / 64) <= 0.5
    assert font["kerning"]["A"]["V"] == -2 and font["kerning"]["T"]["o"] == -5 and " " not in font["kerning"]


def test_both_forms_of_the_file_say_what_the_manifest_says(art):
    font = bake(art, export="phaser")
    text, xml = (art.out / "a/title.fnt").read_text(), ElementTree.parse(art.out / "a/title.xml")
    for tag in "info", "common", "page", "char", "kerning":
        assert records(text, tag) == [element.attrib for element in xml.iter(tag)] != []
    for char in records(text, "char"):
        entry = font["glyphs"][chr(int(char["id"]))]
        assert [int(char[key]) for key in ("x", "width", "yoffset", "xadvance")] == [
            entry.get("x", 0), entry["w"], entry["offset"][1], entry["advance"]]


def test_glyphs_are_no_sprites_and_the_keys_for_sprites_pass_them_by(art):
    bake(art)
    plain = glyph(art, "A")
    bake(art, variants={"dark": {"tint": "#404040"}}, rename={"{name}": "x/{name}"}, export="json-hash",
         settings=[{"match": "*", "scale": 2, "outline": {}}], atlas={"rotate": True, "trim": "crop", "max_size": 64})
    assert list(art.manifest("a")["sprites"]) == ["x/gem", "x/gem@dark"]
    assert np.array_equal(glyph(art, "A"), plain) and art.report("bake")["atlases"]["a"]["sprites"] == 2


def test_each_scale_is_drawn_anew(art):
    large = bake(art, TITLE | {"size": 64})
    wanted = glyph(art, "V")
    bake(art, atlas={"scales": [1, 2, {"scale": 0.5, "suffix": "@half"}]})
    assert np.array_equal(glyph(art, "V", "a/2x"), wanted)
    assert art.manifest("a/2x")["fonts"]["title"]["kerning"] == large["kerning"]
    assert records((art.out / "a/title@half.fnt").read_text(), "page")[0]["file"] == "page-0@half.png"


def test_a_pixel_font_has_two_alphas_and_effects_grow_a_glyph(art):
    plain = bake(art, TITLE | {"antialias": False, "color": "#3246c8"})["glyphs"]["T"]
    assert set(map(tuple, glyph(art, "A").reshape(-1, 4))) == {(0, 0, 0, 0), BLUE}
    lined = bake(art, TITLE | {"antialias": False, "outline": {"width": 2}})["glyphs"]["T"]
    assert [lined[key] - plain[key] for key in ("w", "h", "advance")] == [4, 4, 2]
    assert np.subtract(plain["offset"], lined["offset"]).tolist() == [2, 2]


def test_a_distance_field_has_its_edge_at_half(art):
    bake(art)
    shape = glyph(art, "T")[..., 3] >= 128
    assert bake(art, TITLE | {"sdf": 4})["spread"] == 4
    field = glyph(art, "T")[..., 3]
    assert abs(np.count_nonzero(field >= 128) / shape.sum() - 1) < 0.15 and len(np.unique(field)) > 20
    assert "distanceField fieldType=sdf distanceRange=8" in (art.out / "a/title.fnt").read_text()


def test_characters_come_from_translations_in_the_source_or_the_project(art):
    art.write("art/de.txt", "\ufeffGröße\r\n")
    art.write("locale/deep/ru.json", json.dumps({"go": "Ж😀"}))
    font = bake(art, {"file": "Sans.ttf", "size": 12, "characters_from": ["*.txt", "locale/**/*.json"]})
    assert set(font["glyphs"]) == set(map(chr, range(32, 127))) | set("ößЖ😀")
    with watching(art):
        art.write("locale/el.json", '["λ"]')
        until(lambda: "λ" in art.manifest("a")["fonts"]["title"]["glyphs"])


def test_a_missing_character_is_a_warning(art):
    art.rule("a", source="art", fonts={"title": TITLE | {"characters": "A猫"}})
    assert 'warning: art/Sans.ttf lacks 1 character: "猫"' in art.run("bake").stderr


def test_a_repaint_draws_no_glyph_again_and_pins_hold_glyphs(art):
    before = bake(art)
    art.run("pin", "a")
    art.save("art/gem.png", noise((40, 40), 1))
    assert art.report("bake")["atlases"]["a"]["files_decoded"] == 1
    assert art.manifest("a")["fonts"]["title"] == before
    art.run("verify", "--strict")
    art.run("preview", "-o", "shown")


def test_a_font_stays_on_one_page_if_it_can_and_phaser_needs_that(art):
    for number in range(5):
        art.save(f"art/rock{'abcde'[number]}.png", noise((40, 40), number))
    font = bake(art, atlas={"max_size": 64}, export="phaser")
    assert len({entry["page"] for entry in font["glyphs"].values() if entry["w"]}) == 1
    assert records((art.out / "a/title.fnt").read_text(), "common")[0]["pages"] == "1"
    everything = {"file": "Sans.ttf", "size": 32}
    assert "Phaser draws a font from one page" in refusal(art, everything, atlas={"max_size": 64}, export="phaser")


def as_xml(text):
    lines = (re.sub(r" letter=.*", "", line).split(" ", 1) for line in text.replace("\xe9", "").splitlines())
    return "<font>%s</font>" % "".join("<%s %s/>" % (tag, re.sub(r'=([^"\s]+)', r'="\1"', rest)) for tag, rest in lines)


@pytest.mark.parametrize("saved", [
    lambda: (BITMAP % "old_0.png").encode("latin-1"),
    lambda: b"\xef\xbb\xbf" + (BITMAP % "old_0.png").replace("\n", "\r\n").encode(),
    lambda: (BITMAP % "C:\\work\\old_0.png").encode(),
    lambda: as_xml(BITMAP % "old_0.png").encode(),
])
def test_a_bitmap_font_is_packed_afresh(empty, saved):
    page = noise((16, 8), 1)
    page[0] = 0
    empty.save("art/ui/old_0.png", page)
    empty.write("art/ui/old.fnt", saved())
    font = bake(empty, {"file": "ui/old.fnt"}, atlas={"scales": [1, 2]})
    assert empty.manifest("a")["sprites"] == {} and font["kerning"] == {"A": {'"': -2}}
    assert np.array_equal(glyph(empty, "A"), page[:, :6]) and np.array_equal(glyph(empty, '"'), page[2:5, 8:12])
    assert "padding=1,0,1,0" in (empty.out / "a/title.fnt").read_text()
    doubled = empty.manifest("a/2x")["fonts"]["title"]
    assert (doubled["base"], doubled["glyphs"]["A"]["offset"], doubled["glyphs"]["A"]["w"]) == (16, [-2, 2], 12)


def test_line_ends_of_a_bitmap_font_change_no_byte(empty):
    empty.save("art/p.png", flat(RED, (16, 8)))
    outputs = []
    for end in "\n", "\r\n":
        empty.write("art/old.fnt", (BITMAP % "p.png").replace("\n", end))
        bake(empty, {"file": "old.fnt"})
        outputs.append(contents(empty.out))
    assert outputs[0] == outputs[1]


@pytest.mark.parametrize("font, files, fault", [
    ({"file": "Sams.ttf", "size": 9}, {}, 'did you mean "Sans.ttf"'),
    ({"file": "Sans.ttf"}, {}, '"size" is missing'),
    (TITLE | {"sdf": 4, "outline": {}}, {}, '"outline" cannot go with a distance field'),
    (TITLE | {"characters": "\n"}, {}, "has no character"),
    (TITLE, {"Sans.ttf": b"\0\1\0\0 and no more"}, "art/Sans.ttf: error: this is no TrueType"),
    ({"file": "o.fnt", "size": 9}, {"o.fnt": BITMAP % "gem.png"}, '"size" cannot go with a bitmap font'),
    ({"file": "o.fnt"}, {"o.fnt": b"BMF\3"}, "binary BMFont"),
    ({"file": "o.fnt"}, {"o.fnt": BITMAP % "gone.png"}, 'page "gone.png" is not there'),
    ({"file": "o.fnt"}, {"o.fnt": BITMAP % "gem.png"}, "glyph 34 lies off its page"),
    ({"file": "o.fnt"}, {"o.fnt": BITMAP.replace("width=6", "width=x")}, "art/o.fnt:5:1: error"),
])
def test_a_mistake_is_named(art, font, files, fault):
    for name, content in files.items():
        art.write(f"art/{name}", content)
    assert fault in refusal(art, font)


def test_a_name_that_is_no_file_name_is_refused(art):
    assert "must suit a file" in refusal(art, TITLE, "../title")


def test_init_proposes_the_fonts_that_can_be_baked(art):
    install_font(art, "art/ui/sans.otf")
    art.write("art/broken.ttf", "x")
    art.write("art/lost.fnt", BITMAP % "gone.png")
    art.write("art/old.fnt", BITMAP % "old.png")
    art.save("art/old.png", flat(RED, (16, 8)))
    art.run("init", "art")
    art.run("bake", "--strict")
    assert list(art.manifest("art")["fonts"]) == ["Sans", "old", "sans-2"]

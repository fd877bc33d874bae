"""The generic formats, libGDX's conventions and templates."""
import json
import plistlib
import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest

from project import BLUE, REPOSITORY, noise, schema

ODD = "q\"'&<é>"
FORMATS = ["cocos2d", "cpp", "css", "godot", "godot4", "json-array", "json-hash", "libgdx", "love", "phaser", "pixi",
           "starling", "unity"]
TEMPLATE = {"format": "template", "template": "rules/mine.mustache", "file": "mine.json"}


@pytest.fixture
def art(empty):
    """A trimmed sprite with a pivot, one with an odd name, a panel and a walk."""
    empty.save("art/shape.png", np.pad(noise((8, 6), 1), [(2, 4), (1, 4), (0, 0)]))
    for number, name in enumerate([ODD, "panel", "walk_1", "walk_05"]):
        empty.save(f"art/{name}.png", noise((5, 7), number))
    return empty


def bake(project, export, status=0, **keys):
    settings = [{"match": "shape", "pivot": [0, 0.25]}, {"match": "panel", "borders": [1, 2, 0, 3]}]
    project.rule("a", source="art", export=export if isinstance(export, list) else [export], settings=settings, **keys)
    done = project.run("bake", status=status)
    if status == 0:
        schema("rule").validate(json.loads((project.root / "rules/a.json").read_text()))
        project.run("verify")
    return done.stderr


def text(project, file):
    return (project.out / "a" / file).read_text()


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_changes_no_sprite_and_no_animation(art, format):
    art.save("art/run.png", noise((5, 7), 7))
    art.save("art/run (1).png", noise((5, 7), 8))
    art.save("art/run (2).png", noise((5, 7), 9))
    # Some exports turn `bleed` on, which would widen the default padding.
    bake(art, [], atlas={"padding": 1})
    plain = art.manifest("a")
    assert "run" in plain["sprites"] and "run" in plain["animations"]
    bake(art, {"format": format, **({"animation_suffix": "_frames"} if format == "libgdx" else {})},
         atlas={"padding": 1})
    assert {**art.manifest("a"), "files": None} == {**plain, "files": None}


@pytest.mark.parametrize("options, sprite, keys", [
    ({}, "walk", ['"animation_suffix"', '"rename"']),
    ({"animation_suffix": "s"}, "walks", ['"animation_suffix"', '"rename"']),
    ({"indexes": "names"}, "walk_5", ['"walk_5" from "walk_05"', '"rename"']),
], ids=str)
def test_a_clash_in_libgdx_names_the_keys_that_mend_it(art, options, sprite, keys):
    art.save(f"art/{sprite}.png", noise((5, 7), 7))
    said = bake(art, {"format": "libgdx", **options}, 1)
    assert all(key in said for key in keys)
    bake(art, {"format": "libgdx", **options}, rename={sprite: "other"})


@pytest.mark.parametrize("export, word", [({"format": "pixi"}, "{hash}"), ({"format": "json-hash"}, "{atlas}"),
                                          ({"format": "libgdx"}, "{page}"), ({"format": "phaser"}, "{hash}"),
                                          (TEMPLATE, "{hash}")], ids=str)
def test_a_word_that_is_not_filled_in_a_file_name_is_refused(art, export, word):
    art.write("rules/mine.mustache", "{}")
    said = bake(art, export | {"file": f"sheet-{word}.json"}, 1)
    assert word in said and "rules/a.json:1:" in said and not (art.out / "a").exists()


@pytest.mark.parametrize("format", FORMATS)
def test_every_export_takes_the_name_of_its_main_file(art, format):
    bake(art, {"format": format, "file": "main.txt"})
    assert "main.txt" in art.manifest("a")["files"]
    assert "cannot be a file's name" in bake(art, {"format": format, "file": "../main.txt"}, 1)


def test_a_format_of_one_page_has_a_file_for_each(art):
    bake(art, ["starling", {"format": "json-array", "file": "s{page}.json"}], atlas={"max_size": 12})
    manifest = art.manifest("a")
    assert len(manifest["pages"]) > 1
    for index, page in enumerate(manifest["pages"]):
        names = [name for name, sprite in manifest["sprites"].items() if sprite["page"] == index]
        sheet = json.loads(text(art, f"s{index}.json"))
        root = ElementTree.fromstring(text(art, f"a-{index}.xml" if index else "a.xml"))
        assert sheet["meta"]["image"] == root.get("imagePath") == page["file"]
        assert [frame["filename"] for frame in sheet["frames"]] == [node.get("name") for node in root]
        assert sorted(node.get("name") for node in root) == names


def test_a_turned_sprite_has_its_stored_size_in_starling_and_its_own_in_cocos2d(art):
    bake(art, ["starling", "cocos2d"], atlas={"rotate": True, "max_size": [6, 64]})
    y = art.manifest("a")["sprites"]["shape"]["y"]
    node = next(node for node in ElementTree.fromstring(text(art, "a.xml")) if node.get("name") == "shape")
    assert node.attrib == {"name": "shape", "x": "0", "y": str(y), "width": "6", "height": "8", "rotated": "true",
                           "frameX": "-1", "frameY": "-2", "frameWidth": "13", "frameHeight": "12",
                           "pivotX": "0", "pivotY": "3"}
    frames = plistlib.loads(text(art, "a.plist").encode())["frames"]
    assert ODD in frames and frames["shape"] == {
        "aliases": [], "anchor": "{0,0.75}", "spriteOffset": "{-1.5,1}", "spriteSize": "{8,6}",
        "spriteSourceSize": "{13,12}", "textureRect": "{{0,%d},{8,6}}" % y, "textureRotated": True}


def test_libgdx_takes_indexes_from_names_and_writes_the_older_form(art):
    art.paint("art/ui/ok.png", BLUE)
    bake(art, {"format": "libgdx", "indexes": "names", "legacy": True, "filter": ["MipMap", "linear"],
               "folders": {"ui": {"wrap": "xy"}}}, atlas={"separate": True})
    first, second = text(art, "a.atlas").split("\n\n")
    assert "filter: MipMap, Linear\nrepeat: none" in first and "filter: MipMap, Linear\nrepeat: xy\nui/ok" in second
    assert re.findall(r"^walk\n(?:  .*\n)*?  index: (\d+)", first + "\n", re.M) == ["5", "1"]
    assert re.search(r"^panel\n  rotate: false\n  xy: .*\n  size: 5, 7\n  split: 1, 0, 2, 3\n  orig: 5, 7\n"
                     r"  offset: 0, 0\n  index: -1", first, re.M)


def test_check_says_what_an_export_leaves_out(art):
    assert "leaves out" not in bake(art, "css")
    advice = art.run("check").stderr
    assert all(f"the css export leaves out {what}" in advice for what in ["pivots", "borders", "animations"])


def test_a_template_is_a_source_and_its_line_ends_do_not_count(art):
    template = '{\n{{#sprites}}\n"{{name}}": [{{width}}, {{rotated}}]{{^last}},{{/last}}\n{{/sprites}}\n}\n'
    art.write("rules/mine.mustache", template)
    bake(art, TEMPLATE)
    assert json.loads(text(art, "mine.json"))[ODD] == [5, False]
    art.write("rules/mine.mustache", "\ufeff" + template.replace("\n", "\r\n"))
    art.run("verify")
    art.write("rules/mine.mustache", "{{#pages}}{{xxh128}}{{/pages}} {{#animations}}{{frame_count}}{{/animations}}")
    bake(art, TEMPLATE)
    assert text(art, "mine.json") == art.manifest("a")["files"]["page-0.png"]["xxh128"] + " 2"


@pytest.mark.parametrize("file, escape, expected", [
    ("a.xml", None, "q&quot;&apos;&amp;&lt;é&gt;"), ("a.h", None, r"""q\"'&<\303\251>"""),
    ("a.lua", None, r"""q\"\'&<é>"""), ("a.json", "none", ODD)])
def test_names_are_escaped_by_the_ending(art, file, escape, expected):
    art.write("rules/mine.mustache", "{{#sprites}}{{name}}\n{{/sprites}}")
    bake(art, TEMPLATE | {"file": file} | ({"escape": escape} if escape else {}))
    assert expected in text(art, file).splitlines()


@pytest.mark.parametrize("template, options, words", [
    ("{{#sprites}}", {}, "mine.mustache: error: this is no Mustache template"),
    ("{{#sprites}}{{witdh}}{{/sprites}}", {}, 'there is no "witdh"'),
    ("{{> other}}", {}, "a template is one file"),
    ("{{#sprites}}" * 1001, {}, "more than 1000"),
    ("", {"file": "mine.txt"}, 'add "escape"'),
    ("", {"file": "manifest.json"}, "two files of this atlas"),
], ids=range(6))
def test_a_templates_mistake_is_named(art, template, options, words):
    art.write("rules/mine.mustache", template)
    assert words in bake(art, TEMPLATE | options, 1)


RAYLIB_GAME = r"""
#include <stdio.h>
typedef struct { float x, y; } Vector2;
typedef struct { float x, y, width, height; } Rectangle;
typedef int Texture2D, Color;
static void DrawTexturePro(Texture2D t, Rectangle from, Rectangle to, Vector2 origin, float angle, Color c) {
  printf("%g %g %g", to.width, to.x, to.y);
}
#include "out/a/atlas.h"
int main(void) {
  DrawAtlasSprite((Texture2D[]){0}, sprite_shape, (Vector2){10, 20}, 0);
  printf(" %s", atlas_sprites[animation_walk[1].sprite].name);
}
"""


@pytest.mark.parametrize("scale", [1, 2])
def test_the_example_template_compiles(art, scale):
    shutil.copytree(REPOSITORY / "examples/templates", art.root / "rules")
    bake(art, [{"format": "template", "template": "rules/raylib.h.mustache", "file": "atlas.h"}],
         atlas={"scales": [scale]})
    art.write("game.c", RAYLIB_GAME)
    subprocess.run(["cc", "game.c", "-o", "game"], cwd=art.root, check=True)
    assert subprocess.run(art.root / "game", capture_output=True, text=True).stdout == "8 11 22 walk_05"

"""The exports that list a page's frames: their order, blank frames, odd names, scales and many pages."""
import json
import plistlib
import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from project import REPOSITORY, noise

# How to get the frames' names, in their order, from each format's file for a page.
READERS = {
    "json-hash": lambda data: list(json.loads(data)["frames"]),
    "json-array": lambda data: [frame["filename"] for frame in json.loads(data)["frames"]],
    "starling": lambda data: [node.get("name") for node in ElementTree.fromstring(data)],
    "pixi": lambda data: list(json.loads(data)["frames"]),
    "phaser": lambda data: [frame["filename"] for frame in json.loads(data)["textures"][0]["frames"]],
    "cocos2d": lambda data: list(plistlib.loads(data)["frames"]),
}
ODD_NAMES = ["q\"'\\&<>?", "]]>", "a\tb\nc\rd", "\x7f\x85\x90", "\u2028\u2029", "\ufeff\ufffd", "é\U0001f600", "{{x}}"]
NOT_XML = ["a\x01", "a\ufffe", "a\uffff"]


def bake(project, export, status=0, **keys):
    project.rule("a", source="art", export=[export], **keys)
    return project.run("bake", status=status).stderr


def read(project, file):
    return (project.out / "a" / file).read_bytes()


def template(project, text, file):
    project.write("rules/mine.mustache", text)
    return {"format": "template", "template": "rules/mine.mustache", "file": file}


def save_named(project, names):
    for number, name in enumerate(names):
        project.save(f"art/{name}.png", noise((4, 4), number))


@pytest.mark.parametrize("format", ["json-hash", "json-array", "starling", "pixi", "phaser"])
def test_frames_are_listed_in_natural_order(empty, format):
    names = ["1", "2", "10", "axe", "Bow", "walk_1", "walk_2", "walk_10", "x2/a", "x10/a"]
    save_named(empty, names)
    bake(empty, {"format": format, "file": "sheet.txt"})
    assert READERS[format](read(empty, "sheet.txt")) == names


@pytest.mark.parametrize("format", ["json-hash", "json-array", "starling"])
def test_a_blank_frame_is_listed_with_its_animation(empty, format):
    animations = {name: [f"{name}_{number}" for number in (1, 2, 3)] for name in "az"}
    for seed, name in enumerate(animations["a"] + animations["z"]):
        empty.save(f"art/{name}.png", noise((30, 30), seed) * np.uint8(not name.endswith("2")))
    bake(empty, {"format": format, "file": "{page}.txt"}, atlas={"max_size": [64, 32]})
    homes = {name: empty.manifest("a")["sprites"][f"{name}_1"]["page"] for name in animations}
    assert sorted(homes.values()) == [0, 1]
    for name, page in homes.items():
        sheet = read(empty, f"{page}.txt")
        assert [frame for frame in READERS[format](sheet) if frame.startswith(name)] == animations[name]
        assert format == "starling" or json.loads(sheet)["animations"] == {name: animations[name]}
    assert {"a_2", "z_2"} <= set(READERS[format](read(empty, "0.txt")))


@pytest.mark.parametrize("atlas, size", [({"power_of_two": True}, [1, 1]), ({"border": 2, "extrude": 2}, [1, 1]),
                                         ({}, [1, 0])], ids=str)
def test_a_blank_sprite_of_cocos2d_is_no_rectangle_of_zeros_and_draws_nothing(empty, atlas, size):
    empty.paint("art/gem.png", (255, 0, 0, 255), (9, 9))
    empty.paint("art/none.png", (0, 0, 0, 0), (5, 7))
    bake(empty, "cocos2d", atlas=atlas)
    frame = plistlib.loads(read(empty, "a.plist"))["frames"]["none"]
    x, y, *sides = map(int, re.findall(r"\d+", frame["textureRect"]))
    assert sides == size and frame["spriteSize"] == "{%d,%d}" % tuple(size) and frame["spriteSourceSize"] == "{5,7}"
    alpha = np.asarray(Image.open(empty.out / "a/page-0.png").convert("RGBA"))[..., 3]
    assert x < alpha.shape[1] and y < alpha.shape[0]
    assert 0 in size or not alpha[max(y - 1, 0):y + 2, max(x - 1, 0):x + 2].any()


@pytest.mark.parametrize("format", READERS)
def test_odd_names_stay_text(empty, format):
    names = ODD_NAMES + ([] if format in ("starling", "cocos2d") else NOT_XML)
    save_named(empty, names)
    bake(empty, {"format": format, "file": "sheet.txt"})
    assert sorted(READERS[format](read(empty, "sheet.txt"))) == sorted(empty.manifest("a")["sprites"])


@pytest.mark.parametrize("name", NOT_XML, ids=ascii)
def test_a_name_that_xml_cannot_hold_is_refused(empty, name):
    save_named(empty, [name])
    for export in "starling", "cocos2d", template(empty, "{{#sprites}}{{name}}{{/sprites}}", "a.xml"):
        said = bake(empty, export, 1)
        assert "XML cannot hold" in said and json.dumps(name, ensure_ascii=False) in said
        assert not (empty.out / "a").exists()


def test_the_json_escape_leaves_nothing_that_ends_a_line_or_that_yaml_forbids(empty):
    save_named(empty, ODD_NAMES + NOT_XML)
    bake(empty, template(empty, '{{#sprites}}\n"{{name}}"\n{{/sprites}}\n', "a.yaml"))
    text = read(empty, "a.yaml").decode()
    assert [json.loads(line) for line in text.splitlines()] == list(empty.manifest("a")["sprites"])
    assert not re.search("[\x7f-\x9f\ufeff\ufffe\uffff]", text) and "\\u000d" not in text


def test_the_c_escape_keeps_every_byte(empty):
    save_named(empty, ODD_NAMES + NOT_XML + ["a??!"])
    text = '#include <stdio.h>\nint main(void) { {{#sprites}}puts("{{name}}");{{/sprites}} }'
    bake(empty, template(empty, text, "a.c"))
    subprocess.run(["cc", "-std=c99", "out/a/a.c", "-o", "game"], cwd=empty.root, check=True)
    printed = subprocess.run(empty.root / "game", capture_output=True).stdout.decode()
    assert printed == "".join(name + "\n" for name in empty.manifest("a")["sprites"])


def test_css_has_the_same_lengths_at_every_scale(empty):
    empty.save("art/gem.png", np.pad(noise((8, 4), 1) | np.uint8(128), [(2, 4), (2, 6), (0, 0)]))
    bake(empty, "css", atlas={"scales": [1, 2, 0.5], "filter": "nearest"})
    for folder in "", "2x/", "0.5x/":
        text = read(empty, folder + "a.css").decode()
        assert "width: 8px; height: 4px; padding: 2px 6px 4px 2px;" in text
        assert ("background-size: 8px 4px;" in text) == bool(folder)


def test_a_template_for_each_page_sees_its_own_sprites_and_the_whole_atlas(empty):
    save_named(empty, ["walk_1", "walk_2", "gem"])
    text = ("{{xxh128}} {{#sprites}}{{identifier}} {{/sprites}}{{#pages}}{{xxh128}} {{/pages}}"
            "{{#animations}}{{name}}{{/animations}}")
    bake(empty, template(empty, text, "{page}.lua"), atlas={"max_size": 4})
    manifest = empty.manifest("a")
    digests = [manifest["files"][page["file"]]["xxh128"] for page in manifest["pages"]]
    for name, sprite in manifest["sprites"].items():
        page = sprite["page"]
        assert read(empty, f"{page}.lua").decode().split() == [digests[page], f"sprite_{name}", *digests, "walk"]


def test_the_raylib_example_does_not_compile_with_a_turned_sprite(empty):
    shutil.copytree(REPOSITORY / "examples/templates", empty.root / "rules")
    empty.save("art/bar.png", noise((8, 4), 1))
    bake(empty, {"format": "template", "template": "rules/raylib.h.mustache", "file": "atlas.h"},
         atlas={"rotate": True, "max_size": [4, 64]})
    done = subprocess.run(["cc", "-E", "out/a/atlas.h"], cwd=empty.root, capture_output=True, text=True)
    assert done.returncode != 0 and "takes no turned sprites" in done.stderr

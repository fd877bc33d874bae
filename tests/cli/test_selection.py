"""Which files a rule of kind sprites takes, and its settings by pattern."""
import json
import random
import re

import pytest
from PIL import Image

from project import BLUE, GREEN, RED, schema

NAMES = ["a", "b_old", "ui/a", "ui/deep/b", "units/ui/c", "units/é", "what*"]


def bake(project, source="art", **keys):
    project.rule("all", source=source, **keys)
    schema("rule").validate(json.loads((project.root / "rules/all.json").read_text()))
    project.run("bake", "--strict")
    return project.manifest("all")


@pytest.fixture
def art(empty):
    for name in NAMES:
        empty.paint(f"art/{name}.png", RED)
    return empty


@pytest.mark.parametrize("patterns, names", [
    ("a.png", ["a", "ui/a"]),
    ("/a.png", ["a"]),
    ("./a", ["a"]),
    ("ui/", ["ui/a", "ui/deep/b", "units/ui/c"]),
    ("ui/*.png", ["ui/a"]),
    ("ui/**", ["ui/a", "ui/deep/b"]),
    ("ui/**/?.png", ["ui/a", "ui/deep/b"]),
    ("units/?.png", ["units/é"]),
    ("*_old", ["b_old"]),
    ("*\\*", ["what*"]),
    (["ui", "!deep", "b*"], ["b_old", "ui/a", "ui/deep/b", "units/ui/c"]),
    (["ui", "!deep"], ["ui/a", "units/ui/c"]),
])
def test_include_and_exclude_are_opposites(art, patterns, names):
    assert sorted(bake(art, include=patterns)["sprites"]) == names
    assert sorted(bake(art, exclude=patterns)["sprites"]) == sorted(set(NAMES) - set(names))


def test_patterns_agree_with_regular_expressions(empty):
    rng = random.Random(7)
    names = {"/".join("".join(rng.choices("ab", k=rng.randint(1, 3))) for _ in range(rng.randint(1, 4)))
             for _ in range(40)}
    for name in names:
        empty.paint(f"art/{name}.png", RED, (1, 1))
    wanted = {}
    for number in range(30):
        parts = rng.choices(["**", "*a", "a*", "?", "*b*a", "a?", "b", "*"], k=rng.randint(0, 3))
        parts.append(rng.choice(["*a", "b", "*ab", "?b"]))
        empty.rule(f"r{number}", source="art", include="/" + "/".join(parts), animations=False)
        text = "".join("([^/]+/)*" if part == "**" else part.replace("*", "[^/]*").replace("?", "[^/]") + "/"
                       for part in parts)
        wanted[f"r{number}"] = {name for name in names if re.match(text, name + "/")}
    empty.run("bake")
    assert {rule: set(empty.manifest(rule)["sprites"]) for rule in wanted} == wanted


def test_many_stars_end_and_each_idle_pattern_is_a_warning(empty):
    empty.paint("art/" + "a/" * 40 + "a" * 200 + ".png", RED)
    empty.rule("all", source="art", exclude=["*a" * 60 + "b", "**/a/" * 20 + "b"],
               sheets=[{"match": "x", "cell": 1}], settings=[{"match": "y", "trim": False}])
    assert len(re.findall(r"all.json:1:\d+: warning: the pattern .* matches no", empty.run("bake").stderr)) == 4


def test_excluded_files_are_neither_read_nor_warned_of(art):
    art.write("art/wip/broken.png", "no image")
    art.write("art/wip/photo.jpg", "no image")
    art.paint("art/LOUD.PNG", RED)
    assert sorted(bake(art, include="*.png", exclude="wip/")["sprites"]) == ["LOUD", *NAMES]


def test_several_folders_have_prefixes_and_labels_of_their_own(empty):
    empty.paint("one/art/x.png", RED)
    empty.paint("two/art/x.png", GREEN)
    empty.paint("three/y.png", BLUE)
    source = {"ui": str(empty.root / "one/art"), "fx_": ["two/art", "three"], "": "three"}
    assert sorted(bake(empty, source)["sprites"]) == ["fx_x", "fx_y", "ui/x", "y"]
    assert (empty.colors("all", "ui/x"), empty.colors("all", "fx_x")) == ({RED}, {GREEN})
    provenance = (empty.out / "all/provenance.json").read_text()
    assert re.findall(r'"(source/.*?)"', provenance) == ["source/0/x.png", "source/1/x.png", "source/2/y.png"]
    assert str(empty.root) not in provenance
    assert sorted(bake(empty, source, exclude="/fx_*")["sprites"]) == ["ui/x", "y"]
    assert sorted(bake(empty, ["one/art", "three"])["sprites"]) == ["x", "y"]
    empty.rule("all", source=["one/art", "two/art"])
    assert 'the sprite "x" also comes from one/art/x.png' in empty.run("bake", status=1).stderr


def test_later_settings_win_key_by_key_and_variants_keep_them(empty):
    image = Image.new("RGBA", (10, 12))
    image.putpixel((3, 4), RED)
    (empty.root / "art").mkdir()
    for name in ["panel", "plain", "walk_1", "walk_2"]:
        image.save(empty.root / f"art/{name}.png")
    manifest = bake(empty, variants={"dim": {"tint": "#808080"}}, settings=[
        {"match": ["*", "!plain"], "pivot": [0.5, 0.5]},
        {"match": "walk", "pivot": [0.5, 1], "frame_ms": 40, "trim": False},
        {"match": "walk_2", "frame_ms": 300, "trim": True},
        {"match": "panel.png", "borders": [1, 2, 3, 4]}])
    for suffix in ["", "@dim"]:
        found = [(entry.get("pivot"), entry.get("borders"), entry["w"])
                 for entry in (manifest["sprites"][name + suffix] for name in ["panel", "plain", "walk_1", "walk_2"])]
        assert found == [([0.5, 0.5], [1, 2, 3, 4], 10), (None, None, 1), ([0.5, 1], None, 10), ([0.5, 1], None, 1)]
        assert [frame["ms"] for frame in manifest["animations"]["walk" + suffix]] == [40, 300]


def test_a_single_file_in_source_is_followed_like_any_other(empty):
    for name in ["a.png", "unlisted.png", "folder.png/b.png"]:
        empty.paint(f"art/{name}", (255, 0, 0, 255))
    empty.rule("all", source={"ui": "art/a.png", "": "art/folder.png"})
    empty.run("bake", "--strict")
    empty.paint("art/a.png", (255, 0, 0, 255), (3, 3))
    empty.run("verify", status=1)
    empty.run("bake", "--strict")
    assert {name: sprite["w"] for name, sprite in empty.manifest("all")["sprites"].items()} == {"ui/a": 3, "b": 8}


@pytest.mark.parametrize("keys, message", [
    ({"source": []}, "names no folder"),
    ({"source": ["art", "ard"]}, 'did you mean "art"'),
    ({"source": ["art", "art/gone.png"]}, 'there is no file "art/gone.png"'),
    ({"endings": "yes"}, "true or false"),
    ({"include": ""}, "pattern is empty"),
    ({"include": "!a"}, "earlier pattern"),
    ({"settings": [{"match": "a", "pivto": [0, 0]}]}, 'did you mean "pivot"'),
    ({"settings": [{"match": "a", "pivot": [4, 8]}]}, "not pixels"),
    ({"settings": [{"match": "a", "borders": [1, 2]}]}, "one number or four"),
    ({"settings": [{"match": "a", "borders": [1, 5, 1, 4]}]}, 'take 2x9, and the sprite "a" is 8x8'),
    ({"settings": [{"trim": False}]}, '"match"'),
])
def test_mistakes_are_one_error_at_their_place(art, keys, message):
    art.rule("all", **{"source": "art", **keys})
    text = art.run("bake", status=1).stderr
    assert message in text and len(re.findall(r"all.json:1:\d+: error", text)) == 1

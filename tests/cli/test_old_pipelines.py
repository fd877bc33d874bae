"""The keys and exports that other packers' users need: crops, suffixes, image paths and a saved output folder."""
import json

import numpy as np
import pytest
from PIL import Image

from project import GOLD, RED, noise, schema
from watching import until, watching

HERO = np.pad(noise((8, 6), 1), [(4, 0), (2, 10), (0, 0)])
SUFFIXES = [{"scale": 1, "suffix": "@2x"}, {"scale": 0.5, "suffix": ""}]


@pytest.fixture
def art(empty):
    empty.save("art/hero.png", HERO)
    for number in 1, 2:
        empty.save(f"art/walk_{number}.png", noise((4, 4), number))
    return empty


def bake(project, **keys):
    project.rule("a", source="art", **keys)
    schema("rule").validate(json.loads((project.root / "rules/a.json").read_text()))
    project.run("bake", "--strict")
    project.run("verify", "--strict")
    schema("manifest").validate(project.manifest("a"))
    return project.manifest("a")


def written(project, name):
    return (project.out / "a" / name).read_text()


@pytest.mark.parametrize("trim, pivot", [("crop", [1, 1]), ("crop_flush", [0.5, 1])])
def test_a_cropped_sprite_has_the_size_of_its_box(art, trim, pivot):
    art.paint("art/blank.png", (0, 0, 0, 0))
    sprites = bake(art, atlas={"trim": trim}, settings=[{"match": "hero", "pivot": [0.5, 1]}])["sprites"]
    assert [sprites["hero"][key] for key in ("size", "offset", "pivot")] == [[8, 6], [0, 0], pivot]
    assert sprites["blank"]["size"] == [1, 1]
    art.run("render", "a", "hero", "-o", "hero.png")
    assert np.array_equal(Image.open(art.root / "hero.png"), noise((8, 6), 1))


def test_moving_the_art_of_a_cropped_sprite_moves_its_pivot(art):
    keys = {"settings": [{"match": "hero", "trim": "crop", "pivot": [0, 0]}]}
    assert bake(art, **keys)["sprites"]["hero"]["pivot"][0] == -0.25
    art.save("art/hero.png", np.roll(HERO, 10, 1))
    assert bake(art, **keys)["sprites"]["hero"]["pivot"][0] == -1.5


def test_a_sprites_own_scale_multiplies_the_atlass_and_takes_its_borders_and_maps_along(art):
    art.paint("art/hero_n.png", GOLD, (20, 10))
    sprites = bake(art, atlas={"scales": [2]}, maps={"normal": {"suffix": "_n"}},
                   settings=[{"match": "hero", "scale": 1.5, "borders": 2}])["sprites"]
    assert (sprites["hero"]["size"], sprites["hero"]["borders"]) == ([60, 30], [6] * 4)
    assert sprites["walk_1"]["size"] == [8, 8] and (art.stored("a", "hero", "normal") == GOLD).all()


@pytest.mark.parametrize("export", ["aseprite", "cocos2d", "cpp", "css", "defold", "godot4", "json-hash", "libgdx",
                                    "love", "phaser", "pixi", "starling", "tpsheet", "unity"])
def test_scales_with_suffixes_lie_side_by_side(art, export):
    art.paint("art/blank.png", (0, 0, 0, 0))
    art.save("art/tiles.png", noise((8, 8), 5))
    first = bake(art, export=export, sheets=[{"match": "tiles", "cell": 4, "tileset": True}],
                 atlas={"source_scale": 2, "scales": SUFFIXES})
    assert first["scale_manifests"] == ["manifest@0.5x.json"] and first["scale"] == 2
    second = json.loads(written(art, "manifest@0.5x.json"))
    assert "scale" not in second and second["tilesets"]["tiles"]["file"] == "tiles.png"
    own = first["files"].keys() - second["files"].keys() - {"manifest@0.5x.json"}
    assert all("@2x" in name for name in own)
    assert {name.replace("@2x", "") for name in own} == second["files"].keys()


def test_a_lock_holds_when_a_scale_gets_a_suffix(art):
    bake(art, atlas={"scales": [1, 2]})
    art.run("pin", "a")
    places = json.loads(written(art, "2x/manifest.json"))["sprites"]
    art.paint("art/big.png", RED, (30, 30))
    bake(art, atlas={"scales": [1, {"scale": 2, "suffix": "-hd"}], "page_name": "s{suffix}-{page}"})
    after = json.loads(written(art, "manifest-hd.json"))
    assert after["sprites"].items() > places.items() and after["pages"][0]["file"] == "s-hd-0.png"
    assert not (art.out / "a/2x").exists()


@pytest.mark.parametrize("keys, words", [
    ({"atlas": {"scales": [1, {"scale": 2, "suffix": ""}]}}, "names of another's"),
    ({"atlas": {"scales": [{"scale": 2, "suffix": "hd/"}]}}, "part of a file's name"),
    ({"atlas": {"min_size": 300, "max_size": 256}}, "the largest is 256x256"),
    ({"export": {"format": "godot4", "image_path": "img/"}}, 'cannot take "image_path"'),
    ({"export": {"format": "aseprite", "frame_name": "{tag}"}}, "{tag}"),
    ({"export": "tpsheet", "rename": {"walk_{n}": "walk.{n}"}}, 'would name both')])
def test_what_cannot_work_is_refused_by_name(art, keys, words):
    art.rule("a", source="art", **keys)
    assert words in art.run("bake", status=1).stderr


def test_a_page_is_no_smaller_than_min_size(art):
    page = bake(art, atlas={"min_size": [100, 3], "multiple_of": 8})["pages"][0]
    assert page["w"] == 104 and page["h"] < 32


@pytest.mark.parametrize("export", ["aseprite", "cocos2d", "cpp", "css", "defold", "json-array", "libgdx", "love",
                                    "phaser", "pixi", "starling", "tpsheet"])
def test_image_path_stands_before_the_pages_in_an_export_alone(art, export):
    manifest = bake(art, export={"format": export, "file": "sheet.txt", "image_path": "../img/"})
    assert "../img/page-0.png" in written(art, "sheet.txt") and manifest["pages"][0]["file"] == "page-0.png"


def test_aseprites_format_has_tags_durations_and_pivots(art):
    bake(art, export={"format": "aseprite", "frame_name": "{animation}:{frame}"},
         settings=[{"match": "walk", "repeat": 2, "frame_ms": 40, "pivot": [0.5, 1]}])
    sheet = json.loads(written(art, "a.json"))
    assert [(frame["filename"], frame["duration"], frame["trimmed"]) for frame in sheet["frames"]] == [
        ("walk:0", 40, False), ("walk:1", 40, False), ("hero:0", 100, False)]
    assert [(tag["name"], tag["from"], tag["to"], tag["repeat"]) for tag in sheet["meta"]["frameTags"]] == [
        ("walk", 0, 1, "2")]
    assert [(key["frame"], key["bounds"]["w"], key.get("pivot")) for key in sheet["meta"]["slices"][0]["keys"]] == [
        (0, 4, {"x": 2, "y": 4}), (2, 0, None)]


def test_the_plug_ins_formats_say_where_a_trimmed_sprite_lies(art):
    keys = {"rename": {"hero": "ui/he;ro"}, "settings": [{"match": "hero", "pivot": [0.5, 1]}]}
    manifest = bake(art, export=["defold", {"format": "tpsheet", "engine": "unity"}], **keys)
    hero, page = manifest["sprites"]["ui/he;ro"], manifest["pages"][0]
    assert f"ui-he%3Bro;{hero['x']};{page['h'] - hero['y'] - 6};8;6; 1;0; 0;0;0;0\n" in written(art, "a.tpsheet")
    for line in "corner_offset { x: 2 y: 4 }", "pivot { x: 10 y: 10 }", "vertices { x: 10 y: 10 }":
        assert line in written(art, "a.tpinfo")
    bake(art, export="tpsheet", **keys)
    assert json.loads(written(art, "a.tpsheet"))["textures"][0]["sprites"][0]["margin"] == dict(x=2, y=4, w=12, h=4)


def test_the_saved_output_folder_is_the_default_and_is_never_art(art):
    art.write("spritebake.json", '\ufeff{ // ours\r\n"out": "art\\\\baked",}')
    art.rule("a", source="art")
    art.run("bake")
    art.run("bake", "--out", "elsewhere")
    for folder in "art/baked", "elsewhere":
        assert len(json.loads((art.root / folder / "a/manifest.json").read_text())["sprites"]) == 3
    art.write("spritebake.json", '{"output": "x"}')
    assert 'spritebake.json:1:2: error' in art.run("bake", status=1).stderr


def test_watch_follows_the_saved_output_folder(art):
    art.rule("a", source="art")
    with watching(art):
        until(lambda: (art.out / "a/manifest.json").exists())
        art.write("spritebake.json", '{"out": "public"}')
        until(lambda: (art.root / "public/a/manifest.json").exists())

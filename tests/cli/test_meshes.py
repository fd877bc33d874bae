"""Meshes, and pages that are packed by shape."""
import json
import plistlib
import re
import shutil

import numpy as np
import pytest
import yaml
from PIL import Image

from meshes import boxes_overlap, save_wedges, under_mesh, wedge
from project import BLUE, RED, contents, noise, schema

NEST = {"mesh": {"nest": True}}


def bake(project, atlas, **keys):
    project.rule("a", source="art", atlas=atlas, **keys)
    schema("rule").validate(json.loads((project.root / "rules/a.json").read_text()))
    report = project.report("bake")["atlases"]["a"]
    schema("manifest").validate(project.manifest("a"))
    return report


def surroundings(project, name, reach, map_name=None):
    """What the page has in and around a sprite's box, upright."""
    manifest = project.manifest("a")
    sprite = manifest["sprites"][name]
    page = manifest["pages"][sprite["page"]]
    w, h = (sprite["h"], sprite["w"]) if sprite.get("rotated") else (sprite["w"], sprite["h"])
    with Image.open(project.out / "a" / (page["maps"][map_name] if map_name else page["file"])) as image:
        box = (sprite["x"] - reach, sprite["y"] - reach, sprite["x"] + w + reach, sprite["y"] + h + reach)
        pixels = np.asarray(image.convert("RGBA").crop(box))
    turns = (-1 if manifest.get("rotation") == "anticlockwise" else 1) if sprite.get("rotated") else 0
    return np.rot90(pixels, turns)


def spread(mask, reach):
    wide = np.pad(mask, reach)
    steps = range(-reach, reach + 1)
    return np.any([np.roll(wide, (dy, dx), (0, 1)) for dy in steps for dx in steps], 0)


def assert_shows_only_its_own(project, art, padding=1):
    """Under each mesh, and as far around it as the padding, nothing is visible but the sprite itself."""
    for name, sprite in project.manifest("a")["sprites"].items():
        (left, top), under = sprite["offset"], under_mesh(sprite)
        wanted = art[name][top:top + sprite["h"], left:left + sprite["w"]]
        assert under[wanted[..., 3] > 0].all(), name
        got, near = surroundings(project, name, padding), spread(under, padding)
        wanted = np.pad(wanted, [(padding, padding), (padding, padding), (0, 0)])
        assert np.array_equal((got * (got[..., 3:] > 0))[near], wanted[near]), name


@pytest.mark.parametrize("atlas", [
    {}, {"padding": 0}, {"padding": 3, "bleed": True}, {"rotate": True}, {"rotate": "anticlockwise", "border": 2},
    {"max_size": 48}, {"align": 4, "rotate": True}, {"trim_margin": 1}, {"trim": False}, {"square": True},
], ids=str)
def test_nested_sprites_overlap_and_show_no_neighbour(empty, atlas):
    art = save_wedges(empty)
    bake(empty, NEST | atlas)
    assert boxes_overlap(empty.manifest("a")) and empty.manifest("a")["nested"]
    assert_shows_only_its_own(empty, art, atlas.get("padding", 1))
    empty.run("verify")


@pytest.mark.parametrize("atlas", [
    {}, {"rotate": True, "align": 4}, {"rotate": "anticlockwise", "bleed": True},
], ids=str)
def test_nested_sprites_that_lie_on_several_bands_are_whole(empty, atlas):
    art = {f"{seed}x": wedge(seed).repeat(23, 0).repeat(17, 1) for seed in range(12)}
    for name, pixels in art.items():
        empty.save(f"art/{name}.png", pixels)
    bake(empty, NEST | atlas)
    assert boxes_overlap(empty.manifest("a"))
    assert_shows_only_its_own(empty, art)


def test_nesting_saves_area_and_never_costs_any(empty):
    def area(atlas):
        bake(empty, atlas)
        return sum(page["w"] * page["h"] for page in empty.manifest("a")["pages"])

    save_wedges(empty, 60)
    assert area(NEST) < 0.85 * area({})
    shutil.rmtree(empty.root / "art")
    for seed in range(30):
        empty.save(f"art/{seed}x.png", noise((5 + seed, 34 - seed), seed))
    assert area(NEST) <= area({})


def test_an_animation_stays_on_one_nested_page(empty):
    for seed in range(36):
        empty.save(f"art/run{seed // 3}x_{seed % 3}.png", wedge(seed))
    bake(empty, NEST | {"max_size": 64})
    manifest = empty.manifest("a")
    assert len(manifest["pages"]) > 1 and boxes_overlap(manifest)
    assert all(len({manifest["sprites"][frame["sprite"]]["page"] for frame in frames}) == 1
               for frames in manifest["animations"].values())


def test_a_nested_sprite_keeps_its_extrusion_its_bleed_and_its_map(empty):
    art = save_wedges(empty)
    for name, pixels in art.items():
        empty.save(f"art/{name}_n.png", noise(pixels.shape[1::-1], len(name) + int(pixels.sum())))
    bake(empty, NEST | {"extrude": 1, "bleed": True, "border": 1}, maps={"normal": {"suffix": "_n"}})
    assert boxes_overlap(empty.manifest("a"))
    for name, sprite in empty.manifest("a")["sprites"].items():
        (left, top), got = sprite["offset"], surroundings(empty, name, 1)
        box = np.s_[top:top + sprite["h"], left:left + sprite["w"]]
        wanted = np.pad(art[name][box], [(1, 1), (1, 1), (0, 0)], "edge")
        assert np.array_equal(got[wanted[..., 3] > 0], wanted[wanted[..., 3] > 0])
        near = spread(art[name][box][..., 3] > 0, 1)
        assert np.abs(got[near][:, 1:3].astype(int) - art[name][art[name][..., 3] > 0][0, 1:3]).max() <= 1
        normals = np.asarray(Image.open(empty.root / f"art/{name}_n.png"))[box]
        assert np.array_equal(surroundings(empty, name, 0, "normal")[near[1:-1, 1:-1]], normals[near[1:-1, 1:-1]])


def test_no_two_nested_sprites_share_a_compressed_block(empty):
    save_wedges(empty)
    bake(empty, NEST | {"image": ["png", "bc7"]})
    blocks = []
    for name, sprite in empty.manifest("a")["sprites"].items():
        y, x = np.nonzero(under_mesh(sprite) & (surroundings(empty, name, 0)[..., 3] > 0))
        blocks += set(zip((x + sprite["x"]) // 4, (y + sprite["y"]) // 4))
    assert boxes_overlap(empty.manifest("a")) and len(blocks) == len(set(blocks))


def test_a_repaint_moves_nothing_and_diff_names_only_that_sprite(empty):
    art = save_wedges(empty)
    bake(empty, NEST)
    shutil.copytree(empty.out / "a", empty.root / "old")
    before = empty.manifest("a")["sprites"]
    art["w5x"][art["w5x"][..., 3] > 0] = BLUE
    empty.save("art/w5x.png", art["w5x"])
    assert bake(empty, NEST)["pages_encoded"] == 1 and empty.manifest("a")["sprites"] == before
    assert re.findall(r"w\d+x", empty.run("diff", "old", "out/a", status=None).stdout) == ["w5x"]


def test_under_pins_only_the_sprite_that_grew_moves(empty):
    art = save_wedges(empty)
    bake(empty, NEST)
    empty.run("pin", "a")
    before = empty.manifest("a")["sprites"]
    filled = next(name for name in sorted(art) if not np.array_equal(
        surroundings(empty, name, 0)[..., 3] > 0, art[name][1:-2, 3:-1, 3] > 0))
    art[filled][1:-2, 3:-1] = RED
    art["new"] = wedge(99)
    for name in filled, "new":
        empty.save(f"art/{name}.png", art[name])
    bake(empty, NEST)
    after = empty.manifest("a")["sprites"]
    assert [name for name in before if (before[name]["x"], before[name]["y"]) != (after[name]["x"], after[name]["y"])
            ] == [filled]
    assert_shows_only_its_own(empty, art)
    warm = contents(empty.out)
    empty.run("clean")
    empty.run("bake")
    assert contents(empty.out) == warm


def test_a_lock_from_boxes_holds_when_nesting_is_turned_on(empty):
    save_wedges(empty)
    bake(empty, {"align": 4, "extrude": 1})
    empty.run("pin", "a")
    before = {name: (sprite["x"], sprite["y"]) for name, sprite in empty.manifest("a")["sprites"].items()}
    bake(empty, NEST | {"align": 4, "extrude": 1})
    assert {name: (sprite["x"], sprite["y"]) for name, sprite in empty.manifest("a")["sprites"].items()} == before


def test_settings_limit_vertices_and_a_nine_slice_is_its_box(empty):
    y, x = np.indices((60, 60))
    disc = np.where((np.hypot(x - 29.5, y - 29.5) < 30)[..., None], RED, 0).astype(np.uint8)
    for name in "fine", "rough", "panel":
        empty.save(f"art/{name}.png", disc)
    empty.paint("art/blank.png", (0, 0, 0, 0))
    bake(empty, {"mesh": True, "scales": [1, 2], "trim": "crop"},
         settings=[{"match": "rough", "vertices": 6}, {"match": "panel", "borders": 2}])
    for folder, side in ("a", 60), ("a/2x", 120):
        sprites = empty.manifest(folder)["sprites"]
        assert len(sprites["rough"]["mesh"]["vertices"]) <= 12 < len(sprites["fine"]["mesh"]["vertices"]) <= 32
        assert sprites["panel"]["mesh"]["vertices"] == [0, 0, side, 0, side, side, 0, side]
        assert "mesh" not in sprites["blank"]


@pytest.mark.parametrize("keys, message", [
    ({"atlas": NEST, "export": "libgdx"}, "libGDX draws boxes"),
    ({"atlas": NEST, "export": "pixi"}, "PixiJS draws boxes"),
    ({"atlas": NEST, "export": "tpsheet"}, "Godot's plug-in draws boxes"),
    ({"atlas": NEST | {"clear_pixels": "keep"}}, '"nest" would put other sprites'),
    ({"atlas": {"mesh": {"vertices": 3}}}, "4"),
    ({"atlas": {"mesh": 16}}, "true or an object"),
    ({"settings": [{"match": "*", "vertices": 8}]}, "this atlas has no meshes"),
], ids=str)
def test_a_mistake_is_named(empty, keys, message):
    save_wedges(empty, 2)
    empty.rule("a", source="art", **keys)
    assert message in empty.run("bake", status=1).stderr


def test_pack_takes_meshes_as_flags(empty):
    save_wedges(empty)
    bake(empty, {"mesh": {"vertices": 5, "nest": True}})
    empty.run("pack", "art", "-o", "packed", "--nest", "--mesh", "5")
    assert json.loads((empty.root / "packed/manifest.json").read_text()) == empty.manifest("a")


def pairs(numbers):
    return np.reshape(np.asarray(numbers, float), (-1, 2)).tolist()


def test_exports_give_each_vertex_its_place_on_the_page(empty):
    art = save_wedges(empty)
    empty.write("t.mustache", "{{#sprites}}{{name}}{{#mesh}}{{#vertices}} {{x}} {{y}} {{page_x}} {{page_y}}"
                              "{{/vertices}}{{/mesh}}\n{{/sprites}}")
    template = {"format": "template", "template": "t.mustache", "file": "a.txt", "escape": "none"}
    bake(empty, NEST | {"rotate": True}, export=["json-hash", "cocos2d", "defold", template])
    frames = json.loads((empty.out / "a/a.json").read_text())["frames"]
    plist = plistlib.loads((empty.out / "a/a.plist").read_bytes())["frames"]
    lines = dict(line.split(" ", 1) for line in (empty.out / "a/a.txt").read_text().splitlines())
    page = np.asarray(Image.open(empty.out / "a/page-0.png").convert("RGBA"))
    assert any(frame["rotated"] for frame in frames.values())
    for name, sprite in empty.manifest("a")["sprites"].items():
        frame, mesh = frames[name], sprite["mesh"]
        assert frame["vertices"] == pairs(mesh["vertices"]) == pairs(plist[name]["vertices"].split())
        assert sum(frame["triangles"], []) == mesh["triangles"] == list(map(int, plist[name]["triangles"].split()))
        assert frame["verticesUV"] == pairs(plist[name]["verticesUV"].split()) == pairs(lines[name].split())[1::2]
        for triangle in frame["triangles"]:
            weights = np.array([0.3123, 0.3311, 0.3566])
            (x, y), (u, v) = (weights @ np.array(frame[key])[triangle] for key in ("vertices", "verticesUV"))
            assert (page[int(v), int(u)] == art[name][int(y), int(x)]).all()
    first = empty.manifest("a")["sprites"]["w0x"]["mesh"]
    assert f"indices: {first['triangles']}" in (empty.out / "a/a.tpinfo").read_text()


def test_unity_gets_outlines_that_follow_the_art_and_go_with_the_meshes(empty):
    def outline():
        importer = yaml.safe_load((empty.out / "a/page-0.png.meta").read_text())["TextureImporter"]
        return [sorted((at["x"], at["y"]) for at in path) for path in importer["spriteSheet"]["sprites"][0].get(
            "outline", [])], importer["spriteMeshType"]

    frame = np.full((40, 60, 4), RED, np.uint8)
    empty.save("art/frame.png", frame)
    bake(empty, {}, export="unity")
    frame[4:-6, 4:-4] = 0
    empty.save("art/frame.png", frame)
    bake(empty, {"mesh": True}, export=["unity", {"format": "tpsheet", "engine": "unity"}])
    outer, inner = [(-30, -20), (-30, 20), (30, -20), (30, 20)], [(-26, -14), (-26, 16), (26, -14), (26, 16)]
    assert outline() == ([outer, inner], 1)
    fields = (empty.out / "a/a.tpsheet").read_text().splitlines()[-1].split("; ")
    assert [4, 6] in pairs(fields[3].split(";")[1:]) and fields[4].startswith("8;")
    empty.run("verify", "--strict")
    bake(empty, {}, export="unity")
    assert outline()[0] == []

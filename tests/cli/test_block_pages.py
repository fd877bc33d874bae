"""BC7, ASTC and lossy WebP pages, read back by other decoders."""
import base64
import io
import json
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

from blocks import decode, ktx_levels, painting, premultiplied, psnr
from previews import atlas_data
from project import RED, contents, noise, schema

LOSSY = ["bc7", {"format": "bc7", "container": "dds"}, {"format": "astc", "block": "6x6"},
         {"format": "webp", "quality": 90}]


@pytest.fixture
def art(empty):
    for number, size in enumerate([(61, 58), (45, 47), (33, 30), (22, 21)]):
        empty.save(f"art/s{number}.png", painting(size, number))
    return empty


def bake(project, image, rule=None, **atlas):
    keys = {"source": "art", "atlas": {"image": image, **atlas}, **(rule or {})}
    schema("rule").validate({"kind": "sprites", **keys})
    project.rule("a", **keys)
    project.run("bake")
    schema("manifest").validate(project.manifest("a"))
    return project.out / "a"


def shown_in_preview(project):
    project.run("preview", "-o", "view")
    return atlas_data(project.root / "view", "a")


def page_in_preview(project, name):
    file = base64.b64decode(shown_in_preview(project)["images"][name].removeprefix("data:image/png;base64,"))
    return Image.open(io.BytesIO(file)).convert("RGBA")


def test_twins_share_a_layout_on_the_grid_of_their_blocks(art):
    folder = bake(art, ["png", "bc7", {"format": "astc", "block": "6x6"}, {"format": "webp", "quality": 90}])
    manifest = art.manifest("a")
    [page] = manifest["pages"]
    assert page["alternatives"] == {"bc7": "page-0.bc7.ktx", "astc": "page-0.astc.ktx", "webp": "page-0.webp"}
    assert not any(n % 12 for n in [page["w"], page["h"], *(s[k] for s in manifest["sprites"].values() for k in "xy")])
    exact = decode(folder / "page-0.png")
    assert exact[exact[..., 3] == 0].any(), "it is bled"
    for name, floor in {"bc7": 33, "astc": 24, "webp": 23}.items():
        assert psnr(premultiplied(decode(folder / page["alternatives"][name])), premultiplied(exact)) > floor, name
    assert np.array_equal(decode(folder / "page-0.webp")[..., 3], exact[..., 3])


def test_every_mode_is_read_alike_by_us_and_by_pillow(art):
    art.save("art/noise.png", noise((32, 32), 1))
    art.save("art/soft.png", noise((32, 32), 2) // 16 + np.uint8(100))
    art.save("art/ramp.png", np.asarray(Image.linear_gradient("L").resize((64, 64)).rotate(30).convert("RGBA")))
    page = bake(art, "bc7", compression="best") / "page-0.bc7.ktx"
    first_bytes = ktx_levels(page)[1][0][1][::16]
    assert {(byte & -byte).bit_length() - 1 for byte in first_bytes} == set(range(8))
    assert {byte >> 5 for byte in first_bytes if byte & 31 == 16} == set(range(8)), "each form of mode 4"
    assert {byte >> 6 for byte in first_bytes if byte & 63 == 32} == set(range(4)), "each form of mode 5"
    assert np.array_equal(page_in_preview(art, page.name), decode(page))


def test_more_effort_is_closer(art):
    scores = []
    for effort in ["fast", "default", "best"]:
        folder = bake(art, ["png", "bc7"], compression=effort)
        scores.append(psnr(*(premultiplied(decode(folder / name)) for name in ["page-0.png", "page-0.bc7.ktx"])))
    assert scores == sorted(set(scores))


def test_dds_holds_the_same_blocks(art):
    _, levels = ktx_levels(bake(art, {"format": "bc7", "mipmaps": True}) / "page-0.bc7.ktx")
    first = decode(art.out / "a/page-0.bc7.ktx")
    page = bake(art, {"format": "bc7", "mipmaps": True, "container": "dds"}) / "page-0.bc7.dds"
    assert page.read_bytes()[148:] == b"".join(blocks for _, blocks in levels)
    assert page.read_bytes()[28] == len(levels) and np.array_equal(decode(page), first)


@pytest.mark.parametrize("image", [{"format": "bc7"}, {"format": "astc", "block": "8x8"}], ids=str)
def test_mipmaps_go_down_to_one_pixel_and_take_no_colour_from_clear_ones(empty, image):
    stripes = np.zeros((40, 88, 4), np.uint8)
    stripes[::2] = RED
    empty.save("art/stripes.png", stripes)
    page = bake(empty, {**image, "mipmaps": True}, trim=False, bleed=False) / f"page-0.{image['format']}.ktx"
    sizes = [size for size, _ in ktx_levels(page)[1]]
    assert sizes == [(88, 40), (44, 20), (22, 10), (11, 5), (5, 2), (2, 1), (1, 1)]
    for level in range(1, len(sizes)):
        assert np.abs(decode(page, level).astype(int) - (*RED[:3], 128)).max() <= 1


@pytest.fixture
def flats(empty):
    """Paints small sprites of strong flat colours, and gives each one's colour."""
    chance = np.random.default_rng(1)
    colors = {f"s{number}x": (*chance.choice([0, 255], 3).tolist(), 255) for number in range(40)}
    for name, color in colors.items():
        empty.paint(f"art/{name}.png", color, tuple(chance.integers(8, 30, 2).tolist()))
    return colors


def worst_error(project, colors, page, level=0):
    """How far any pixel of the level that shows a part of a sprite is from that sprite's colour."""
    pixels, step = decode(page, level).astype(int), 2 ** level
    return max(np.abs(pixels[s["y"] // step:-(-(s["y"] + s["h"]) // step),
                             s["x"] // step:-(-(s["x"] + s["w"]) // step), :3] - colors[name][:3]).max()
               for name, s in project.manifest("a")["sprites"].items())


@pytest.mark.parametrize("atlas", [{}, {"extrude": 1}, {"extrude": 2}, {"compression": "fast"}], ids=str)
def test_lossy_webp_keeps_the_colours_of_neighbours_apart(empty, flats, atlas):
    page = bake(empty, {"format": "webp", "quality": 85}, **atlas) / "page-0.webp"
    assert worst_error(empty, flats, page) <= 24


@pytest.mark.parametrize("image, limit", [({"format": "bc7"}, 24), ({"format": "astc"}, 48),
                                          ({"format": "astc", "block": "6x6"}, 64)], ids=str)
def test_mipmaps_keep_neighbours_apart_down_to_a_quarter(empty, flats, image, limit):
    page = bake(empty, {**image, "mipmaps": True}) / f"page-0.{image['format']}.ktx"
    manifest = empty.manifest("a")
    assert not any(manifest["pages"][0][side] % 4 for side in "wh")
    readers = np.zeros((manifest["pages"][0]["h"] // 4 + 2, manifest["pages"][0]["w"] // 4 + 2), int)
    for x, y, w, h in {tuple(s[key] for key in "xywh") for s in manifest["sprites"].values()}:
        readers[y // 4:(y + h + 3) // 4 + 2, x // 4:(x + w + 3) // 4 + 2] += 1
    assert readers.max() == 1, "a filter reads no pixel for two sprites"
    assert max(worst_error(empty, flats, page, level) for level in range(3)) <= limit


def test_a_lock_with_less_room_opens_and_holds_with_its_old_settings(empty, flats):
    image, tight = {"format": "webp", "quality": 85}, {"padding": 1, "align": 1}
    bake(empty, image, **tight)
    empty.run("pin", "a")
    before = empty.manifest("a")["sprites"]
    assert worst_error(empty, flats, bake(empty, image) / "page-0.webp") <= 24
    bake(empty, image, **tight)
    assert empty.manifest("a")["sprites"] == before


@pytest.mark.parametrize("image", ["png", "webp", {"format": "webp", "quality": 80}], ids=str)
def test_the_best_compression_is_never_larger(empty, image):
    y, x = np.mgrid[:200, :300]
    grainy = np.dstack([x // 2, y, (x + y) // 3, np.full_like(x, 255)])
    grainy[..., :3] += np.random.default_rng(0).integers(0, 12, (200, 300, 3))
    empty.save("art/grainy.png", grainy.astype(np.uint8))
    usual, best = (next(bake(empty, image, compression=effort).glob("page-0.*")).stat().st_size
                   for effort in ["default", "best"])
    assert best <= usual


def test_astc_leaves_few_specks_around_sprites(empty):
    pixels = noise((96, 96), 3)
    pixels[noise((96, 96), 4)[..., 0] < 60] = 0
    empty.save("art/holes.png", pixels)
    alpha = decode(bake(empty, "astc", compression="fast") / "page-0.astc.ktx")[..., 3]
    assert np.mean(alpha[pixels[..., 3] == 0] > 16) < 0.01


def test_one_format_alone_can_be_premultiplied(art):
    folder = bake(art, ["png", {"format": "bc7", "premultiply": True}])
    assert art.manifest("a")["premultiplied_alternatives"] == ["bc7"] and "premultiply" not in art.manifest("a")
    exact, blocks = decode(folder / "page-0.png"), decode(folder / "page-0.bc7.ktx")
    assert psnr(blocks, premultiplied(exact)) > 33 and not blocks[exact[..., 3] == 0].any()


def test_a_flipped_page_is_upside_down_and_is_shown_upright(art):
    folder = bake(art, ["png", {"format": "bc7", "flip": True}], extrude=1, rotate=True)
    blocks = decode(folder / "page-0.bc7.ktx")[::-1]
    assert psnr(premultiplied(blocks), premultiplied(decode(folder / "page-0.png"))) > 33
    assert np.array_equal(page_in_preview(art, "page-0.bc7.ktx"), blocks)


def test_maps_scales_and_hashed_names_come_in_every_format(art):
    art.save("art/s0_n.png", noise((61, 58), 1) // 8 + np.uint8(100))
    folder = bake(art, ["png", "bc7"], {"maps": {"normal": {"suffix": "_n"}}}, scales=[1, 0.5], page_name="{hash}")
    for scale in [folder, folder / "0.5x"]:
        [page] = json.loads((scale / "manifest.json").read_text())["pages"]
        normals = [decode(scale / maps["normal"]) for maps in (page["maps"], page["alternative_maps"]["bc7"])]
        assert psnr(*normals) > 33
    assert art.report("verify")["result"] == "ok"


def test_a_repaint_encodes_few_bands_and_gives_the_bytes_of_a_clean_bake(empty):
    for number in range(16):
        empty.save(f"art/s{number}.png", np.tile(painting((64, 64), number), (1, 16, 1)))
    bake(empty, {"format": "bc7", "mipmaps": True}, padding=0, trim=False, max_size=1024)

    def stored_bytes():
        with closing(sqlite3.connect(next(empty.cache.rglob("cache.db")))) as database:
            return database.execute("SELECT sum(length(data)) FROM blobs").fetchone()[0]

    before = stored_bytes()
    empty.save("art/s5.png", np.tile(painting((64, 64), 99), (1, 16, 1)))
    empty.run("bake")
    assert 0 < stored_bytes() - before < (empty.out / "a/page-0.bc7.ktx").stat().st_size / 4
    assert empty.report("verify", "-j", "1")["result"] == "ok"


@pytest.mark.parametrize("image", LOSSY, ids=str)
def test_only_the_repainted_sprite_is_named(art, image):
    bake(art, image, align=1)
    shutil.copytree(art.out, art.root / "old")
    shown_in_preview(art)
    pixels = painting((45, 47), 1)
    pixels[20, 20, 0] ^= 1
    art.save("art/s1.png", pixels)
    assert art.report("verify", status=1)["atlases"]["a"]["repainted"] == ["s1"]
    art.run("bake")
    assert art.report("diff", "old", "out", status=1)["atlases"]["a"]["repainted"] == ["s1"]
    assert shown_in_preview(art)["changes"] == {"s1": "repainted"}


def test_another_format_repaints_nothing(art):
    bake(art, "png")
    shutil.copytree(art.out, art.root / "old")
    bake(art, "bc7")
    assert art.report("diff", "old", "out", status=1)["atlases"]["a"]["repainted"] == []


@pytest.mark.parametrize("length", [0, 30, 200])
def test_a_page_that_is_cut_short_is_named(art, length):
    page = bake(art, "bc7") / "page-0.bc7.ktx"
    page.write_bytes(page.read_bytes()[:length])
    assert art.report("verify", status=1)["atlases"]["a"]["files"] == {page.name: "differs"}


def test_provenance_names_astcenc_only_where_it_is_used(art):
    for image in ["bc7", "astc"]:
        versions = json.loads((bake(art, image) / "provenance.json").read_text())["versions"]
        assert ("astcenc" in versions) == (image == "astc")


def test_exports_name_the_pages_that_they_take(art):
    folder = bake(art, ["png", "bc7"], {"export": ["pixi", "starling", {"format": "love", "pages": "bc7"}]},
                  max_size=64)
    texts = {name: data.decode() for name, data in contents(folder).items() if not name.startswith("page-")}
    for name in ["pixi.bc7.json", "pixi-1.bc7.json", "atlas.lua"]:
        assert ".bc7.ktx" in texts[name] and ".png" not in texts[name], name
    for name in ["pixi.json", "pixi.png.json", "a.xml"]:
        assert "page-0.png" in texts[name] and "bc7" not in texts[name], name
    assert json.loads(texts["pixi.bc7.json"])["meta"]["related_multi_packs"][0] == "pixi-1.bc7.json"


def test_phaser_is_refused_straight_blocks_once(art):
    art.rule("a", source="art", atlas={"image": ["bc7", "png"]}, export=["phaser"])
    assert art.run("bake", status=1).stderr.count("error: Phaser takes BC7 pages for premultiplied") == 1
    art.rule("a", source="art", atlas={"image": ["png", "bc7"]}, export=["phaser"])
    assert art.run("bake").stderr.count("warning: Phaser takes BC7 pages for premultiplied") == 1


@pytest.mark.parametrize("flip", [False, True])
def test_phaser_takes_blocks_once_the_rule_says_which_way_up(art, flip):
    folder = bake(art, ["png", {"format": "bc7", "premultiply": True, "flip": flip}], {"export": ["phaser"]})
    assert ".bc7.ktx" in (folder / "phaser.bc7.json").read_text()
    assert all("bc7" not in (folder / name).read_text() for name in ["phaser.json", "phaser.png.json"])


def test_libgdx_takes_a_mipmap_filter_with_mipmaps(art):
    folder = bake(art, {"format": "bc7", "mipmaps": True}, {"export": [{"format": "libgdx", "filter": "MipMap"}]})
    assert "filter: MipMap, Linear" in (folder / "a.atlas").read_text()


def test_dds_states_its_alpha_mode(art):
    for premultiply, mode in (False, 1), (True, 2):
        folder = bake(art, {"format": "bc7", "container": "dds"}, {"maps": {"normal": {"suffix": "_n"}}},
                      premultiply=premultiply)
        modes = [(folder / name).read_bytes()[144] for name in ["page-0.bc7.dds", "page-0.normal.bc7.dds"]]
        assert modes == [mode, 4]


@pytest.mark.parametrize("atlas, export, message", [
    ({"image": []}, [], "a page needs a format"),
    ({"image": ["bc7", {"format": "bc7"}]}, [], "this format is listed twice"),
    ({"image": "bc8"}, [], 'did you mean "bc7"'),
    ({"image": {"format": "webp", "quality": 101}}, [], "100"),
    ({"image": {"format": "astc", "block": "5x5"}}, [], "4x4"),
    ({"image": {"format": "astc", "block": "6x6"}, "power_of_two": True}, [], "is a multiple of 6"),
    ({"image": "bc7", "max_size": 3}, [], "is a multiple of 4"),
    ({"image": "bc7", "max_size": 64, "align": 128, "border": 1}, [], "no room"),
    ({"image": {"format": "webp", "quality": 80}, "premultiply": True}, [], "would glow"),
    ({"image": {"format": "bc7", "premultiply": True}, "clear_pixels": "keep"}, [], "would overwrite"),
    ({"image": ["bc7", "png"]}, ["unity"], '"pages": "png"'),
    ({"image": {"format": "bc7", "container": "dds"}}, ["libgdx"], "libGDX cannot load DDS files"),
    ({"image": {"format": "bc7", "container": "dds", "flip": True}}, [], "rows from the top"),
    ({"image": {"format": "bc7", "flip": True}}, ["love"], "upside down"),
    ({"image": {"format": "astc", "block": "8x8"}}, ["godot4"], "Godot cannot load ASTC pages with blocks of 8x8"),
    ({"image": {"format": "astc", "block": "6x6"}}, ["pixi"], "PixiJS cannot load ASTC pages with blocks of 6x6"),
    ({"image": ["png", {"format": "astc", "block": "8x8", "mipmaps": True}]}, ["pixi"], "8x8 and mipmaps"),
    ({"image": ["png", "bc7"], "premultiply": True}, ["pixi"], "too dark"),
    ({"image": {"format": "bc7", "premultiply": True}}, ["phaser"], '"flip": false for Phaser 3'),
    ({"image": {"format": "bc7", "premultiply": True, "flip": True, "mipmaps": True}, "multiple_of": 12}, ["phaser"],
     '"power_of_two"'),
    ({"image": "bc7"}, [{"format": "libgdx", "folders": {"ui": {"filter": "MipMap"}}}], '"mipmaps": true'),
    ({"premultiply": True}, ["cocos2d"], "cocos2d cannot load premultiplied pages"),
    ({"image": "png"}, [{"format": "love", "pages": "bc7"}], '"bc7"'),
], ids=str)
def test_mistakes_are_named(art, atlas, export, message):
    art.rule("a", source="art", atlas=atlas, export=export)
    said = art.run("bake", status=1).stderr
    assert message in said and "rules/a.json:1:" in said


def test_an_option_of_another_format_is_pointed_out(art):
    art.rule("a", source="art", atlas={"image": {"format": "astc", "container": "dds"}})
    assert '"container"' in art.run("bake", status=None).stderr

"""Pages that are reduced to a palette, and the size of patches."""
import json
import shutil

import numpy as np
import pytest
from PIL import Image

from project import contents, noise, schema

REDUCED = {"format": "png", "colors": 16}


def glow(seed, size=48):
    """A gradient that is opaque in the middle and fades to nothing."""
    y, x = np.indices((size, size))
    alpha = np.clip(500 - 22 * np.hypot(x - size / 2, y - size / 2), 0, 255)
    return np.dstack([x * 5, y * 5, np.full_like(x, 40 * seed), alpha]).astype(np.uint8)


def bake(project, image=REDUCED, atlas=None, **keys):
    project.rule("a", source="art", atlas={"image": image, **(atlas or {})}, **keys)
    schema("rule").validate(json.loads((project.root / "rules/a.json").read_text()))
    project.run("bake", "--strict")
    return project.manifest("a")


def page(project, name="page-0.png"):
    return np.asarray(Image.open(project.out / "a" / name).convert("RGBA")).astype(int)


def count_colors(pixels):
    return len(np.unique(pixels.reshape(-1, 4), axis=0))


@pytest.fixture
def art(empty):
    for seed in range(3):
        empty.save(f"art/glow{seed}x.png", glow(seed))
    return empty


@pytest.mark.parametrize("colors", [2, 3, 16, 256])
@pytest.mark.parametrize("dither", [False, True])
@pytest.mark.parametrize("atlas", [{}, {"bleed": True}, {"premultiply": True, "extrude": 1}])
def test_clear_and_opaque_pixels_stay_so(art, colors, dither, atlas):
    bake(art, "png", atlas)
    exact = page(art)
    bake(art, {"format": "png", "colors": colors, "dither": dither}, atlas)
    reduced = page(art)
    assert count_colors(reduced) <= colors and Image.open(art.out / "a/page-0.png").mode == "P"
    for alpha in 0, 255:
        assert (reduced[exact[..., 3] == alpha, 3] == alpha).all()
    if "premultiply" in atlas:
        assert (reduced[..., :3] <= reduced[..., 3:]).all()
    if colors == 256:
        weight = 1 if "premultiply" in atlas else exact[..., 3:] / 255
        assert (np.abs(reduced - exact) * weight).mean() < 4


def test_bled_colours_stay_near_those_of_their_sprite(art):
    bake(art, "png", {"bleed": True})
    exact = page(art)
    bake(art, {"format": "png", "colors": 256}, {"bleed": True})
    assert np.abs(page(art) - exact)[exact[..., 3] == 0].mean() < 16


@pytest.mark.parametrize("rotate", [False, True, "anticlockwise"])
def test_dithering_belongs_to_the_sprite_wherever_and_however_it_lies(empty, rotate):
    for number, box in enumerate([np.s_[:, :11], np.s_[:13, :], np.s_[3:, 2:17]]):
        pixels = np.zeros((48, 48, 4), np.uint8)
        pixels[box] = (glow(1) | np.uint8([0, 0, 0, 255]))[box]
        empty.save(f"art/walk_{number}.png", pixels)
    manifest = bake(empty, {**REDUCED, "dither": True}, {"rotate": rotate, "extrude": 1, "max_size": [50, 128]})
    assert bool(rotate) == any("rotated" in sprite for sprite in manifest["sprites"].values())
    shared = []
    for sprite in manifest["sprites"].values():
        w, h = (sprite[key] for key in ("hw" if "rotated" in sprite else "wh"))
        box = page(empty)[sprite["y"]:sprite["y"] + h, sprite["x"]:sprite["x"] + w]
        box = np.rot90(box, 1 if rotate is True else -1) if "rotated" in sprite else box
        left, top = sprite["offset"]
        shared.append(box[3 - top:13 - top, 2 - left:11 - left])
    assert all(np.array_equal(shared[0], other) for other in shared) and count_colors(shared[0]) > 1


def test_dithering_brings_a_gradients_mean_nearer(empty):
    ramp = np.dstack([np.tile(np.arange(256), (16, 1))] * 3 + [np.full((16, 256), 255)]).astype(np.uint8)
    empty.save("art/ramp.png", ramp)
    errors = []
    for dither in False, True:
        bake(empty, {"format": "png", "colors": 8, "dither": dither})
        errors.append(np.abs((page(empty) - ramp)[:, 16:240, 0].reshape(16, 56, 4).mean((0, 2))).mean())
    assert errors[1] < errors[0] / 3


def test_lossless_sprites_and_maps_are_exact_and_check_names_the_others(art):
    art.save("art/glow0x_n.png", noise((48, 48), 1))
    art.save("art/grain.png", noise((30, 30), 2))
    bake(art, maps={"normal": {"suffix": "_n"}}, settings=[{"match": "glow1x", "lossless": True}])
    assert np.array_equal(art.stored("a", "glow1x")[..., 3], glow(1)[2:47, 2:47, 3])
    assert count_colors(art.stored("a", "glow1x")) > 1000 and count_colors(art.stored("a", "glow0x")) <= 16
    assert np.array_equal(art.stored("a", "glow0x", "normal"), noise((48, 48), 1)[2:47, 2:47])
    said = art.run("check").stderr
    assert 'lose most to the palette: "grain" (' in said and "glow1x" not in said
    art.run("verify")


def test_every_instruction_set_and_thread_count_gives_the_same_bytes(art):
    bake(art, {"format": "png", "colors": 200, "dither": True})
    said = art.run("bake", env={"SPRITEBAKE_SIMD": "none"}, status=1).stderr
    targets = [word for word in ["AVX3", "AVX2", "SSE4", "SSSE3", "NEON", "EMU128", "SCALAR"] if word in said]
    assert targets
    for number, target in enumerate(targets):
        art.run("bake", "--out", target, "--cache", f"{target}-cache", "-j", str(1 + number),
                env={"SPRITEBAKE_SIMD": target})
        assert contents(art.root / target) == contents(art.out)


def test_a_repaint_is_one_sprite_to_diff_though_the_palette_changes(art):
    bake(art)
    shutil.copytree(art.out, art.root / "before")
    art.save("art/glow1x.png", glow(5))
    assert art.report("bake")["atlases"]["a"]["pages_encoded"] == 1
    assert art.report("diff", "before", "out", status=1)["atlases"]["a"]["repainted"] == ["glow1x"]


def test_pack_reduces_png_and_webp_alike(art):
    art.run("pack", "art", "-o", "out/a", "--colors", "32", "--image", "png,webp,bc7")
    assert np.array_equal(page(art), page(art, "page-0.webp")) and count_colors(page(art)) <= 32
    assert "--colors" in art.run("pack", "art", "-o", "other", "--colors", "300", status=2).stderr


def test_near_lossless_is_smaller_and_near(empty):
    pixels = glow(1, 96) // 2 + noise((96, 96), 1) // 8
    empty.save("art/a.png", pixels | np.uint8([0, 0, 0, 255]))
    exact = bake(empty, "webp")["files"]["page-0.webp"]["bytes"]
    assert bake(empty, {"format": "webp", "near_lossless": 40})["files"]["page-0.webp"]["bytes"] < exact * 0.8
    assert np.abs(page(empty, "page-0.webp") - pixels)[..., :3].max() <= 8


@pytest.mark.parametrize("keys, words", [
    ({"atlas": {"image": {"format": "png", "dither": True}}}, '"colors"'),
    ({"atlas": {"image": {"format": "webp", "colors": 8, "quality": 50}}}, "only one of"),
    ({"atlas": {"image": REDUCED, "clear_pixels": "keep"}}, '"colors" would change'),
    ({"atlas": {"image": {"format": "webp", "near_lossless": 60}, "bleed": True}}, '"near_lossless"'),
    ({"atlas": {"image": "bc7"}, "settings": [{"match": "*", "lossless": True}]}, "block format")])
def test_what_cannot_work_is_refused_by_name(art, keys, words):
    art.rule("a", source="art", **keys)
    assert words in art.run("bake", status=1).stderr


@pytest.mark.parametrize("page_name", ["page-{page}", "{hash}"])
def test_the_patch_for_a_repaint_is_a_small_part_of_its_page(empty, page_name):
    for number in range(16):
        empty.save(f"art/n{number}x.png", noise((1024, 64), number))
    bake(empty, "png", {"page_name": page_name, "max_size": [1024, 2048]})
    shutil.copytree(empty.out, empty.root / "before")
    empty.save("art/n3x.png", noise((1024, 64), 99))
    empty.run("bake")
    report = empty.report("diff", "before", "out", status=1)
    assert 1024 * 64 * 3 < report["patch_bytes"] < report["bytes_to_ship"] / 3


def test_the_patch_for_a_map_is_small_in_every_format(empty):
    for number in range(16):
        empty.save(f"art/n{number}x.png", noise((1024, 64), number))
        empty.save(f"art/n{number}x_n.png", noise((1024, 64), 20 + number))
    empty.rule("a", source="art", maps={"normal": {"suffix": "_n"}},
               atlas={"image": ["png", "bc7"], "page_name": "{hash}", "max_size": [1024, 2048]})
    empty.run("bake")
    shutil.copytree(empty.out, empty.root / "before")
    empty.save("art/n3x_n.png", noise((1024, 64), 99))
    empty.run("bake")
    whole_bc7_map = 1024 * 1024
    assert empty.report("diff", "before", "out", status=1)["patch_bytes"] < whole_bc7_map

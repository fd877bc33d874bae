"""Input past a limit is refused by name, before it can take much memory."""
import json
import os
import resource
import shutil
import zlib

import pytest
from PIL import Image

from aseprite_project import ase
from png_flavours import png_file
from project import RED, REPOSITORY

MEMORY_CAP = 384 << 20


@pytest.fixture
def capped(project):
    """Runs a command under the cap."""
    def cap_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))

    # The address sanitizer reserves terabytes, and cannot start under any cap.
    cap = None if "SPRITEBAKE_SANITIZED" in os.environ else cap_memory
    return lambda *arguments, status=0: project.run(*arguments, "-j", "2", status=status, preexec_fn=cap)


@pytest.fixture
def refusal(capped):
    """Bakes under the cap, and returns the messages of the failure."""
    return lambda: capped("bake", status=1).stderr


@pytest.mark.parametrize("size, limit", [((16385, 1), "16384"), ((1, 2**31 - 1), "16384"), ((16384, 4097), "2^26")])
def test_an_image_is_refused_by_its_header(project, refusal, size, limit):
    project.write("art_src/props/huge.png", png_file(size, [(b"IDAT", zlib.compress(b""))]))
    messages = refusal()
    assert "art_src/props/huge.png: error: " in messages
    assert limit in messages


def test_pixel_data_is_not_inflated_past_its_size(project, refusal):
    deflater = zlib.compressobj()
    mebibyte = deflater.compress(bytes(1 << 20)) + deflater.flush(zlib.Z_FULL_FLUSH)
    project.write("art_src/props/bomb.png", png_file((1, 1), [(b"IDAT", mebibyte + mebibyte[2:] * 1024)]))
    assert "bomb.png: error: this PNG file is damaged" in refusal()


@pytest.mark.parametrize("name, mebibytes", [("rules/props.json", 64), ("art_src/props/box.png", 640)])
def test_a_file_is_refused_by_its_length(project, refusal, name, mebibytes):
    os.truncate(project.root / name, (mebibytes << 20) + 1)
    messages = refusal()
    assert f"{name}: error: " in messages
    assert f"limit of {mebibytes} MiB" in messages


@pytest.mark.parametrize("item, limit", [("0,", "2,000,000 values"), ("[[]],", "2,000,000 values"), ("[", "256")])
def test_json_of_the_greatest_length_cannot_fill_the_memory(project, refusal, item, limit):
    project.write("rules/props.json", "[" + item * (((64 << 20) - 2) // len(item)) + "]")
    assert f"the limit of {limit}" in refusal()


def test_a_matrix_of_too_many_sprites_is_not_built(project, refusal):
    dicts = shutil.copytree(REPOSITORY / "art_src/cats", project.root / "cats") / "dicts"
    (dicts / "pelt_to_recipe.json").write_text(json.dumps({f"pelt{i}": "PlainRecipe" for i in range(1000)}))
    palette = json.loads((dicts / "pelt_color_palettes.json").read_text())["MARMALADE"]
    (dicts / "pelt_color_palettes.json").write_text(json.dumps({f"color{i}": palette for i in range(401)}))
    project.rule("cats", kind="pelts", source="cats")
    assert "2,005,000 sprites, past the limit of 2,000,000 sprites" in refusal()


def too_many_frames(file, count):
    return (f"{file}: error: this atlas's animations would have at least {count:,} frames, "
            "past the limit of 4,000,000 frames")


@pytest.mark.parametrize("files, variants, direction, culprit, count", [
    (1, 100, 0, "a00", 202_000_000),
    (100, 0, 0, "a02", 6_000_000),
    (2, 0, 2, "a01", 7_992_000),
], ids=["variants", "files", "ping-pong"])
def test_tags_of_too_many_frames_are_not_built(project, refusal, files, variants, direction, culprit, count):
    tags = ase.tags(*((f"t{number}", 0, 999, direction) for number in range(2000)))
    file = ase.document((1, 1), [ase.layer("art"), tags], *[[]] * 999)
    for number in range(files):
        project.write(f"art/a{number:02}.aseprite", file)
    project.rule("all", source="art", variants={f"v{number}": {"tint": "#808080"} for number in range(variants)})
    assert too_many_frames(f"art/{culprit}.aseprite", count) in refusal()


def test_spans_of_too_many_frames_are_not_built(project, refusal):
    project.paint("art/sheet.png", RED, (100, 100))
    spans = {f"a{number}": {"from": 0, "to": 9999} for number in range(20_000)}
    project.rule("all", source="art", sheets=[{"match": "*", "cell": 1, "animations": spans}])
    assert too_many_frames("art/sheet.png", 4_010_000) in refusal()


def test_numbered_frames_count_towards_the_limit(project, refusal):
    """The spans alone are exactly at the limit."""
    project.paint("art/sheet.png", RED, (100, 1))
    project.paint("art/walk_1.png", RED)
    project.paint("art/walk_2.png", RED)
    project.rule("all", source="art", variants={f"v{number}": {"tint": "#808080"} for number in range(399)},
                 sheets=[{"match": "sheet", "cell": 1, "animations": {f"a{n}": {"row": 0} for n in range(100)}}])
    assert too_many_frames("rules/all.json:1:1", 4_000_800) in refusal()


def test_looks_of_too_many_frames_are_not_built(project, refusal):
    body = shutil.copytree(REPOSITORY / "art_src/characters/scout", project.root / "art/scout",
                           ignore=shutil.ignore_patterns("items"))
    for number in range(4, 100):
        shutil.copy(body / "walk4/east/frame_0.png", body / f"walk4/east/frame_{number}.png")
    looks = {f"n{number}": {"body": "scout"} for number in range(20_000)}
    project.rule("town", "characters", source="art", looks=looks)
    assert "4,240,000 sprites, past the limit of 2,000,000 sprites" in refusal()


def test_sprites_share_their_variants_table_of_swaps(project, capped):
    """A copy of the table for each sprite would take 490 MB."""
    project.paint("art/sheet.png", RED, (300, 200))
    swap = {f"#{number:06x}": "#ffffff" for number in range(1023)} | {"#c82828": "#0000ff"}
    project.rule("all", source="art", animations=False, sheets=[{"match": "*", "cell": 1}],
                 variants={"blue": {"swap": swap}})
    capped("render", "all", "sheet/59999@blue", "-o", "picture.png")
    with Image.open(project.root / "picture.png") as picture:
        assert picture.convert("RGBA").getpixel((0, 0)) == (0, 0, 255, 255)


def test_the_cells_of_a_tileset_count_towards_the_limit(empty):
    empty.paint("art/t.png", RED, (200, 200))
    empty.paint("pal.png", RED, (1, 52))
    empty.rule("a", source="art", sheets=[{"match": "t.png", "cell": 1, "tileset": True}],
               variants={"v": {"palette": "pal.png"}})
    assert "2,080,000 sprites, past the limit" in empty.run("check", status=1).stderr

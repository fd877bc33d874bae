"""Input past a limit is refused by name, before it can take much memory."""
import json
import os
import resource
import shutil
import zlib

import pytest

from png_flavours import png_file
from project import REPOSITORY

MEMORY_CAP = 384 << 20


@pytest.fixture
def refusal(project):
    """Bakes under the cap, and returns the messages of the failure."""
    def cap_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))

    # The address sanitizer reserves terabytes, and cannot start under any cap.
    cap = None if "SPRITEBAKE_SANITIZED" in os.environ else cap_memory
    return lambda: project.run("bake", "-j", "2", status=1, preexec_fn=cap).stderr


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

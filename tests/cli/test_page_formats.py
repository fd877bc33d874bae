"""Indexed PNG and WebP pages: the same pixels as 32-bit PNG, and the same bytes whatever the cache holds."""
import json
import random
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

from project import GOLD, RED, contents


def speckled(count, size=(32, 32), first=0, alpha=None):
    """An image of exactly `count` visible colours, numbered from `first`."""
    colors = np.array([(n % 256, n // 256, 7 * n % 256, alpha or 255 - n % 3 * 100)
                       for n in range(first, first + count)], np.uint8)
    order = np.random.default_rng(first).permutation(size[0] * size[1]) % count
    return Image.fromarray(colors[order].reshape(size[1], size[0], 4))


def put(project, name, image):
    (project.root / "art").mkdir(exist_ok=True)
    image.save(project.root / f"art/{name}.png", compress_level=0)


def bake(project, **atlas):
    """The only page."""
    project.rule("a", source="art", atlas=atlas)
    project.run("bake")
    [page] = project.manifest("a")["pages"]
    image = Image.open(project.out / "a" / page["file"])
    image.load()
    return image


def rgba(image):
    return image.convert("RGBA").tobytes()


def cached(project, query):
    [path] = [path for path in project.cache.rglob("*") if path.is_file() and path.read_bytes().startswith(b"SQLite")]
    with closing(sqlite3.connect(path)) as database:
        return database.execute(f"SELECT {query}").fetchone()[0]


@pytest.mark.parametrize("count, alpha, mode", [(1, 255, "P"), (2, None, "P"), (256, 255, "P"), (256, 9, "P"),
                                                (256, None, "P"), (257, None, "RGBA")])
def test_a_page_is_indexed_up_to_256_colours(empty, count, alpha, mode):
    source = speckled(count, alpha=alpha)
    put(empty, "one", source)
    page = bake(empty)
    assert page.mode == mode and rgba(page) == rgba(source)
    plain = bake(empty, indexed=False)
    assert plain.mode == "RGBA" and rgba(plain) == rgba(source)


@pytest.mark.parametrize("compression", ["fast", "default", "best"])
@pytest.mark.parametrize("finish", [{}, {"bleed": True, "padding": 2}, {"premultiply": True, "extrude": 1}])
def test_every_format_holds_the_same_pixels(empty, finish, compression):
    for number, color in enumerate([RED, GOLD, (9, 99, 199, 77)]):
        ring = Image.new("RGBA", (9 + number, 12), color)
        ring.paste((0, 0, 0, 0), (2, 2, 7, 9))
        put(empty, f"ring{number}", ring)
    put(empty, "ramp", Image.linear_gradient("L").resize((40, 100)).rotate(90, expand=True))
    settings = {"compression": compression, **finish}
    plain, indexed, webp = (bake(empty, **settings, **keys) for keys in [{"indexed": False}, {}, {"image": "webp"}])
    assert (indexed.mode, webp.format) == ("P", "WEBP")
    assert rgba(plain) == rgba(indexed) == rgba(webp)
    pixels = np.array(plain)
    assert pixels[pixels[..., 3] == 0].any() == ("bleed" in finish)
    assert sorted(contents(empty.out / "a")) == ["manifest.json", "page-0.webp", "provenance.json"]


def stripes(project):
    """Four sprites of 64 colours each, which fill a band each of one page."""
    for number in range(4):
        put(project, f"stripe{number}", speckled(64, (1024, 128), first=64 * number))
    return {"max_size": 1024, "padding": 0}


def test_edits_across_the_limit_give_the_bytes_of_a_clean_bake(empty):
    settings, chance, modes = stripes(empty), random.Random(7), []
    for count, stripe in [(64, 0), (65, 3), (64, 3), (300, 0), (3, 0), (300, 2), (64, 2)]:
        put(empty, f"stripe{stripe}", speckled(count, (1024, 128), first=chance.randrange(300, 9000)))
        modes.append(bake(empty, **settings).mode)
        assert empty.report("verify")["result"] == "ok"
    assert modes == ["P", "RGBA", "P", "RGBA", "P", "RGBA", "P"]


def test_an_edit_that_keeps_the_palette_encodes_one_band(empty):
    settings = stripes(empty)
    assert bake(empty, **settings).mode == "P"
    before = cached(empty, "count(*) FROM blobs")
    put(empty, "stripe1", speckled(64, (1024, 128), first=64).rotate(180))
    assert bake(empty, **settings).mode == "P"
    assert cached(empty, "count(*) FROM blobs") == before + 2  # its colours and its bytes


def test_an_edit_adds_little_to_what_every_bake_loads(empty):
    sizes = []
    for first in range(2):
        put(empty, "one", speckled(256, first=first))
        assert bake(empty).mode == "P"
        sizes.append(cached(empty, "sum(length(data)) FROM facts"))
    assert 0 < sizes[1] - sizes[0] < 400


def test_a_webp_page_is_encoded_once(empty):
    put(empty, "one", speckled(300))
    bake(empty, image="webp")
    before = contents(empty.out)
    shutil.rmtree(empty.out)
    assert empty.report("bake")["atlases"]["a"]["pages_encoded"] == 0
    assert contents(empty.out) == before
    assert "libwebp" in json.loads(before["a/provenance.json"])["versions"]


def test_verify_and_diff_read_webp_pages(empty):
    put(empty, "one", speckled(300))
    put(empty, "two", speckled(5))
    bake(empty, image="webp")
    shutil.copytree(empty.out, empty.root / "old")
    put(empty, "two", speckled(6))
    assert empty.report("verify", status=1)["atlases"]["a"]["repainted"] == ["two"]
    empty.run("bake")
    assert empty.report("diff", "old", "out", status=None)["atlases"]["a"]["repainted"] == ["two"]


@pytest.mark.parametrize("length", [0, 11, 60])
def test_a_webp_page_that_is_cut_short_is_named(empty, length):
    put(empty, "one", speckled(300))
    bake(empty, image="webp")
    shutil.copytree(empty.out, empty.root / "old")
    empty.write("out/a/page-0.webp", (empty.out / "a/page-0.webp").read_bytes()[:length])
    assert empty.report("verify", status=1)["atlases"]["a"]["files"] == {"page-0.webp": "differs"}
    refusal = empty.run("diff", "old", "out", status=None)
    assert refusal.returncode != 0 and "page-0.webp" in refusal.stderr and "WebP" in refusal.stderr


def test_webp_has_a_longest_side(empty):
    put(empty, "line", Image.new("RGBA", (16383, 1), RED))
    assert bake(empty, image="webp", max_size=16383).size == (16383, 1)
    empty.rule("a", source="art", atlas={"image": "webp", "max_size": 16384})
    assert "a WebP page has at most 16383 pixels a side" in empty.run("check", status=1).stderr

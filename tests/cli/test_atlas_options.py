"""The atlas options, in random combinations, against a model of what a page must hold."""
import json
import random

import numpy as np
import pytest
from PIL import Image

from project import RED, schema

CHOICES = {"rotate": [True, True, False], "extrude": [0, 0, 1, 3], "padding": [0, 1, 2], "trim": [True, True, False],
           "power_of_two": [False, True], "multiple_of": [1, 4], "max_size": [40, 70], "image": ["png", "webp"]}


def draw_sprite(project, name, chance):
    numbers = np.random.default_rng(chance.getrandbits(32))
    pixels = numbers.integers(0, 256, (chance.randint(1, 20), chance.randint(1, 20), 4), dtype=np.uint8)
    pixels[numbers.random(pixels.shape[:2]) < chance.choice([0, 0.4, 0.4, 1])] = 0
    pixels[pixels[..., 3] == 0] = 0
    pixels = np.pad(pixels, [(chance.randint(0, 3), chance.randint(0, 3)) for _ in "yx"] + [(0, 0)])
    Image.fromarray(pixels, "RGBA").save(project.root / f"art/{name}.png")


def random_settings(chance):
    settings = {key: chance.choice(values) for key, values in CHOICES.items()}
    return settings | chance.choice([{}, {"bleed": True}, {"premultiply": True}])


def covered(entry):
    w, h = (entry["h"], entry["w"]) if entry.get("rotated") else (entry["w"], entry["h"])
    return entry["page"], entry["x"], entry["y"], w, h


def check_sprite(source, entry, page, settings):
    _, x, y, w, h = covered(entry)
    stored = page[y:y + h, x:x + w]
    upright = np.rot90(stored) if entry.get("rotated") else stored
    restored = np.zeros_like(source)
    left, top = entry["offset"]
    restored[top:top + entry["h"], left:left + entry["w"]] = upright
    if settings.get("bleed"):
        clear = upright[..., 3] == 0
        assert not clear.any() or clear.all() or upright[clear].any()
        restored[restored[..., 3] == 0] = 0
    if settings.get("premultiply"):
        source[..., :3] = (source[..., :3] * source[..., 3:] + 127) // 255
    assert np.array_equal(restored, source)

    def extruded(pixels):
        return np.pad(pixels, [(settings["extrude"],) * 2] * 2 + [(0, 0)], "edge")

    ring = 2 * settings["extrude"]
    assert np.array_equal(extruded(page)[y:y + h + ring, x:x + w + ring], extruded(stored))


def check_atlas(project, settings):
    manifest = project.manifest("a")
    schema("manifest").validate(manifest)
    assert manifest.get("extrude", 0) == settings["extrude"]
    assert manifest.get("premultiply") == settings.get("premultiply")
    pages = [np.array(Image.open(project.out / "a" / page["file"]).convert("RGBA"), int) for page in manifest["pages"]]
    for side in (side for page in pages for side in page.shape[:2]):
        assert side <= settings["max_size"] and side % settings["multiple_of"] == 0
        assert not settings["power_of_two"] or side & (side - 1) == 0
    assert settings.get("bleed") or not any(page[page[..., 3] == 0].any() for page in pages)

    placed = {name: entry for name, entry in manifest["sprites"].items() if "page" in entry}
    assert settings["rotate"] or not any("rotated" in entry for entry in placed.values())
    for name, entry in placed.items():
        check_sprite(np.array(Image.open(project.root / f"art/{name}.png"), int), entry, pages[entry["page"]], settings)
    gap = settings["padding"] + 2 * settings["extrude"]
    uses = np.zeros((len(pages), 100, 100), int)
    for page, x, y, w, h in set(map(covered, placed.values())):
        uses[page, y:y + h + gap, x:x + w + gap] += 1
    assert uses.max() == 1
    return {name: covered(entry)[1:] for name, entry in placed.items()}


@pytest.mark.parametrize("seed", range(24))
def test_options_hold_in_any_combination_and_under_a_lock(empty, seed):
    chance = random.Random(seed)
    (empty.root / "art").mkdir()
    for name in "abcdefghijkl":
        draw_sprite(empty, name, chance)
    empty.write("art/twin.png", (empty.root / "art/a.png").read_bytes())

    def bake(settings):
        empty.rule("a", source="art", atlas=settings)
        schema("rule").validate(json.loads((empty.root / "rules/a.json").read_text()))
        empty.run("bake", "--strict")
        return check_atlas(empty, settings)

    settings = random_settings(chance)
    before = bake(settings)
    empty.run("pin", "a")
    schema("lock").validate(json.loads((empty.root / "rules/a.lock").read_text()))
    for name in "lmn":
        draw_sprite(empty, name, chance)
    after = bake(settings)
    assert all(after[name] == place for name, place in before.items() if name != "l")
    bake(random_settings(chance))
    empty.run("verify")


def test_turning_saves_room_and_is_no_repaint(empty):
    empty.paint("art/wide.png", RED, (30, 2))
    empty.paint("art/tall.png", RED, (3, 30))
    empty.rule("a", source="art")
    empty.run("bake", "--out", "upright")
    empty.rule("a", source="art", atlas={"rotate": True})
    empty.run("bake")
    page, = empty.manifest("a")["pages"]
    assert page["w"] * page["h"] == 180
    assert json.loads(empty.run("diff", "upright", "out", "--json", status=1).stdout)["atlases"]["a"]["repainted"] == []


def test_bleed_reaches_a_pixel_into_the_padding(empty):
    empty.paint("art/a.png", RED, (4, 4))
    empty.paint("art/b.png", (0, 0, 255, 255), (4, 4))
    empty.rule("a", source="art", atlas={"bleed": True})
    empty.run("bake")
    colors = set(Image.open(empty.out / "a/page-0.png").convert("RGBA").getdata())
    assert colors == {RED, (*RED[:3], 0), (0, 0, 255, 255), (0, 0, 255, 0)}


@pytest.mark.parametrize("atlas, message", [
    ({"max_size": 10, "max_pages": 2}, "needs 3 pages, and may have 2"),
    ({"max_size": 15, "power_of_two": True}, "a page at most 8x8"),
    ({"power_of_two": True, "multiple_of": 6}, "no power of two up to 2048 is a multiple of 6"),
    ({"bleed": True, "premultiply": True}, '"bleed" does nothing'),
])
def test_what_cannot_be_honoured_is_said(project, atlas, message):
    project.rule("units", source="art_src/units", atlas=atlas)
    assert message in project.run("bake", "units", "--strict", status=1).stderr

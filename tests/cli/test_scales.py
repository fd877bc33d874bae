"""An atlas at several scales, against a model in numpy."""
import json
import math
from fractions import Fraction
from functools import lru_cache

import numpy as np
import pytest
import xxhash
from PIL import Image

from project import BLUE, GOLD, RED, REPOSITORY, contents, schema


def rounded(length, scale):
    return int(math.copysign(math.floor(abs(length) * Fraction(str(scale)) + Fraction(1, 2)), length))


def weights(old, new, smooth):
    """A row for each new pixel, in whole numbers."""
    here, there = np.arange(new)[:, None], np.arange(old)[None, :]
    centres = (2 * here + 1) * old
    if not smooth:
        return (centres // (2 * new) == there).astype(np.int64)
    if new <= old:
        return np.maximum(0, np.minimum((here + 1) * old, (there + 1) * new) - np.maximum(here * old, there * new))
    return np.maximum(0, 2 * new - abs(centres.clip(new, (2 * old - 1) * new) - (2 * there + 1) * new))


def model(pixels, scale, smooth):
    down, across = (weights(side, max(1, rounded(side, scale)), smooth) for side in pixels.shape[:2])
    alpha = pixels[..., 3].astype(np.int64)
    cover = down @ alpha @ across.T
    total = down[0].sum() * across[0].sum()
    colors = [(2 * (down @ (alpha * pixels[..., c]) @ across.T) + cover) // np.maximum(1, 2 * cover) for c in range(3)]
    result = np.dstack([*colors, (2 * cover + total) // (2 * total)])
    result[result[..., 3] == 0] = 0
    return result


class Baked:
    """One scale's folder, read as a game would."""

    def __init__(self, folder):
        self.manifest = json.loads((folder / "manifest.json").read_text())
        pages = self.manifest["pages"]
        self.page = lru_cache(lambda i: np.array(Image.open(folder / pages[i]["file"]).convert("RGBA")))

    def sprite(self, name):
        entry = self.manifest["sprites"][name]
        (left, top), w, h = entry["offset"], entry["w"], entry["h"]
        pixels = np.zeros((*entry["size"][::-1], 4), np.uint8)
        if w:
            pixels[top:top + h, left:left + w] = self.page(entry["page"])[entry["y"]:, entry["x"]:][:h, :w]
        return pixels


def units(project, scales, atlas=None, **keys):
    project.rule("units", source="art_src/units", atlas={"scales": scales, **(atlas or {})}, **keys)


def places(project, folder):
    return {name: (entry["x"], entry["y"]) for name, entry in project.manifest(folder)["sprites"].items()}


@pytest.mark.parametrize("method", ["nearest", "smooth"])
def test_pixels_match_the_model(empty, method):
    random = np.random.default_rng(7)
    art = {}
    (empty.root / "art").mkdir()
    for w, h in [(1, 1), (5, 1), (1, 9), (8, 8), (7, 13), (45, 30), (33, 64)]:
        pixels = random.integers(0, 256, (h, w, 4), np.uint8)
        pixels[..., 3] = np.where(random.random((h, w)) < 0.5, pixels[..., 3], random.choice([0, 1, 255], (h, w)))
        pixels[:h // 4, :, 3] = pixels[:, :w // 3, 3] = 0
        art[f"{w}by{h}"] = pixels
        Image.fromarray(pixels).save(empty.root / f"art/{w}by{h}.png")
    scales = [0.5, 1, 0.01, 0.333, 0.7, 1.1, 2, 3.5]
    empty.rule("noise", source="art", atlas={"scales": scales, "filter": method})
    empty.run("bake", "--strict")
    for scale in scales:
        baked = Baked(empty.out / "noise" / ("" if scale == scales[0] else f"{scale}x"))
        schema("manifest").validate(baked.manifest)
        assert baked.manifest.get("scale", 1) == scale
        for name, pixels in art.items():
            assert np.array_equal(baked.sprite(name), model(pixels, scale, method == "smooth")), (name, scale)


def test_by_default_only_whole_multiples_are_nearest(empty):
    rope = np.zeros((32, 32, 4), np.uint8)
    rope[:, 16] = RED
    empty.save("art/rope.png", rope)
    empty.rule("a", source="art", atlas={"scales": [1, 0.5, 0.25, 1.5, 2, 3]})
    empty.run("bake")
    for scale, smooth in [(0.5, True), (0.25, True), (1.5, True), (2, False), (3, False)]:
        pixels = Baked(empty.out / f"a/{scale}x").sprite("rope")
        assert pixels.any() and np.array_equal(pixels, model(rope, scale, smooth)), scale


def test_what_a_map_holds_outside_its_sprite_stays_out_of_the_outline(empty):
    normal = (200, 90, 230, 255)
    inside = np.tri(8, dtype=np.uint8)[..., None]
    empty.save("art/gem.png", inside * np.array(RED, np.uint8))
    empty.save("art/gem_n.png", inside * np.array(normal, np.uint8))
    empty.rule("a", source="art", maps={"normal": {"suffix": "_n"}}, atlas={"scales": [0.5, 1.5]})
    empty.run("bake")
    for folder in ["a", "a/1.5x"]:
        is_visible = empty.stored(folder, "gem")[..., 3] > 0
        assert (empty.stored(folder, "gem", "normal")[is_visible] == normal).all()


@pytest.mark.parametrize("scale", [0.4, 0.75, 1.5])
def test_a_frame_does_not_run_into_the_middle_of_a_nine_slice(empty, scale):
    panel = np.full((12, 12, 4), RED, np.uint8)
    panel[3:-3, 3:-3] = BLUE
    empty.save("art/panel.png", panel)
    empty.rule("a", source="art", settings=[{"match": "panel", "borders": 3}], atlas={"scales": [scale]})
    empty.run("bake")
    left, top, right, bottom = empty.manifest("a")["sprites"]["panel"]["borders"]
    assert (empty.stored("a", "panel")[top:-bottom, left:-right] == BLUE).all()
    assert empty.colors("a", "panel") == {RED, BLUE}


def test_hidden_colour_leaves_no_fringe(empty):
    empty.rule("edge", source="art", atlas={"scales": [0.5, 4], "filter": "smooth"})
    (empty.root / "art").mkdir()
    Image.fromarray(np.array([[RED, (0, 255, 0, 0)]], np.uint8)).save(empty.root / "art/dot.png")
    empty.run("bake")
    assert empty.pixels("edge", "dot") == [(*RED[:3], 128)]
    assert {color[:3] for color in empty.colors("edge/4x", "dot")} == {RED[:3]}


@pytest.mark.parametrize("name", ["hats", "slimes", "clan", "characters"])
def test_other_kinds_scale_and_keep_their_first_scale(sample, empty, name):
    (empty.root / "art_src").symlink_to(REPOSITORY / "art_src")
    rule = json.loads((REPOSITORY / f"rules/{name}.json").read_text())
    empty.rule(name, **{**rule, "atlas": {**rule.get("atlas", {}), "scales": [1, 0.5]}})
    empty.run("bake")
    whole, half = Baked(empty.out / name), Baked(empty.out / name / "0.5x")
    top = {file: facts for file, facts in whole.manifest["files"].items() if not file.startswith("0.5x/")}
    assert {**whole.manifest, "files": top} == sample.manifest(name)
    assert list(half.manifest["files"]) == [page["file"] for page in half.manifest["pages"]]
    names = list(whole.manifest["sprites"])
    assert list(half.manifest["sprites"]) == names
    for sprite in names[::len(names) // 6 + 1]:
        assert np.array_equal(half.sprite(sprite), model(whole.sprite(sprite), 0.5, True)), sprite
    assert half.manifest["animations"] == whole.manifest["animations"]


def test_frames_shift_by_the_scale(empty):
    empty.paint("hats/cap.png", RED, (32, 32))
    empty.rule("hats", "hats", source="hats", atlas={"scales": [1, 0.5, 3]})
    empty.run("bake")
    whole, half, triple = ([frame.get("dy", 0) for frame in empty.manifest(folder)["animations"]["cap"]]
                           for folder in ["hats", "hats/0.5x", "hats/3x"])
    assert any(whole)
    assert half == [rounded(dy, 0.5) for dy in whole]
    assert triple == [3 * dy for dy in whole]


def test_each_manifest_lists_the_files_below_it(project):
    units(project, [1, 0.5, 2])
    assert project.run("bake", "units").stdout.startswith("units: 3 sprites on 3 pages")
    for folder in ["units", "units/0.5x", "units/2x"]:
        assert project.manifest(folder)["files"] == {
            name: {"bytes": len(content), "xxh128": xxhash.xxh128_hexdigest(content)}
            for name, content in contents(project.out / folder).items()
            if name not in ("manifest.json", "provenance.json")}


def test_an_edit_remakes_one_sprite_at_each_scale(project):
    units(project, [1, 0.5, 2])
    project.run("bake")
    project.paint("art_src/units/walk_2.png", GOLD, (6, 10))
    assert "render walk_2 at 3x5: it reads art_src/units/walk_2.png" in project.run("bake", "--explain").stdout
    project.paint("art_src/units/walk_2.png", (1, 2, 3, 255), (6, 10))
    work = project.report("bake")["atlases"]["units"]
    assert (work["invalidated"], work["pages_encoded"]) == (3, 3)
    assert project.colors("units/2x", "walk_2") == {(1, 2, 3, 255)}
    project.run("verify")


def test_a_scale_that_is_dropped_leaves_nothing(baked):
    before = contents(baked.out)
    units(baked, [1, 0.5])
    baked.run("bake")
    baked.rule("units", source="art_src/units")
    baked.run("bake")
    assert contents(baked.out) == before
    assert not (baked.out / "units/0.5x").exists()


@pytest.mark.parametrize("file", ["0.5x/manifest.json", "0.5x/page-0.png"])
def test_damage_to_a_further_scale_is_found_and_mended(project, file):
    units(project, [1, 0.5])
    project.run("bake")
    before = contents(project.out)
    project.write(f"out/units/{file}", "damaged")
    assert file in project.run("verify", status=None).stdout
    project.run("bake")
    assert contents(project.out) == before


def test_diff_lists_the_files_of_a_further_scale(project):
    units(project, [1, 0.5])
    project.run("bake")
    project.out.rename(project.root / "old")
    project.paint("art_src/units/walk_2.png", GOLD, (6, 10))
    project.run("bake")
    report = project.run("diff", "old", "out", "--json", status=None).stdout
    assert "0.5x/page-0.png" in report and "0.5x/manifest.json" in report


def test_a_lock_pins_every_scale(project):
    units(project, [1])
    project.run("pin", "units")
    units(project, [1, 0.5])
    project.run("pin", "units")
    schema("lock").validate(json.loads((project.root / "rules/units.lock").read_text()))
    project.run("bake")
    before = {folder: places(project, folder) for folder in ["units", "units/0.5x"]}
    project.paint("art_src/units/a_giant.png", BLUE, (30, 40))
    project.run("bake")
    for folder, pinned in before.items():
        assert pinned.items() < places(project, folder).items()
    project.run("pin", "--repack", "units")
    project.run("bake")
    assert not before["units/0.5x"].items() < places(project, "units/0.5x").items()


def test_a_sprite_that_outgrows_a_page_names_the_scale(project):
    units(project, [1, 4], {"max_size": 32})
    assert 'at scale 4, the sprite "walk_1" is 24x40' in project.run("check", status=1).stderr


def test_a_sprite_scaled_past_the_limit_is_refused(project):
    project.paint("art_src/units/long.png", RED, (1025, 1))
    units(project, [1, 16])
    message = project.run("bake", "units", status=1).stderr
    assert "long.png" in message and "at scale 16" in message and "16384 pixels" in message
    assert not (project.out / "units").exists()


@pytest.mark.parametrize("scales", [[], [0], [-1], [17], [1, 1.0], ["half"], list(range(1, 10))])
def test_bad_scales_are_errors_at_their_place(project, scales):
    units(project, scales)
    assert project.run("check", "units", status=1).stderr.startswith("rules/units.json:1:")


@pytest.mark.parametrize("borders, half", [([2, 4, 2, 2], [1, 2, 1, 1]), ([3, 1, 2, 3], [1, 1, 1, 2]),
                                           ([3, 5, 3, 5], [2, 3, 1, 2])])
def test_borders_follow_the_scale_and_pivots_stay(project, borders, half):
    units(project, [1, 0.5, 2], settings=[{"match": "walk_1", "borders": borders, "pivot": [0.25, 1]}])
    project.run("bake")
    for folder, wanted in [("units", borders), ("units/0.5x", half), ("units/2x", [2 * side for side in borders])]:
        entry = project.manifest(folder)["sprites"]["walk_1"]
        assert (entry["borders"], entry["pivot"]) == (wanted, [0.25, 1])


def test_each_scale_has_its_own_exports(project):
    units(project, [1, 0.5], export=["pixi"])
    project.run("bake")
    for folder, scale, width in [("units", "1", 6), ("units/0.5x", "0.5", 3)]:
        name, = (file for file in project.manifest(folder)["files"] if file.endswith(".json") and "/" not in file)
        sheet = json.loads((project.out / folder / name).read_text())
        assert (sheet["meta"]["scale"], sheet["meta"]["image"]) == (scale, "page-0.png")
        assert sheet["frames"]["walk_1"]["frame"]["w"] == width

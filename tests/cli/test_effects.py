"""Outlines and shadows."""
import json

import numpy as np
import pytest

from project import BLUE, RED, REPOSITORY, noise, schema


def bake(project, **keys):
    project.rule("a", **{"source": "art", "atlas": {"trim": False}} | keys)
    schema("rule").validate(json.loads((project.root / "rules/a.json").read_text()))
    project.run("bake", "--strict")
    return project.manifest("a")["sprites"]


@pytest.mark.parametrize("corners", [False, True])
@pytest.mark.parametrize("width", [1, 2, 5])
def test_an_outline_is_the_greatest_alpha_within_its_width(empty, width, corners):
    art = noise((9, 7), width)
    art[..., 3] = np.where(art[..., 0] > 200, art[..., 1], 0)
    empty.save("art/s.png", art)
    bake(empty, settings=[{"match": "s", "outline": {"color": "#3246c8", "width": width, "corners": corners}}])
    alpha, reach = np.pad(art[..., 3], width), range(-width, width + 1)
    wanted = np.max([np.roll(alpha, (dy, dx), (0, 1)) for dy in reach for dx in reach
                     if corners or dx * dx + dy * dy <= width * width], 0)
    got = empty.stored("a", "s")
    assert np.array_equal(got[alpha == 0][:, 3], wanted[alpha == 0])
    assert set(map(tuple, got[(alpha == 0) & (wanted > 0)][:, :3])) == {BLUE[:3]}


def test_a_shadow_is_moved_and_its_blur_keeps_its_weight(empty):
    empty.paint("art/s.png", RED, (2, 1))
    bake(empty, settings=[{"match": "s", "shadow": {"color": "#00000080", "offset": [-1, 1]}}])
    clear, shade = (0, 0, 0, 0), (0, 0, 0, 128)
    assert empty.pixels("a", "s") == [clear, RED, RED, shade, shade, clear]
    empty.paint("art/s.png", RED, (6, 6))
    bake(empty, settings=[{"match": "s", "shadow": {"offset": [20, 0], "blur": 3}}])
    blurred = empty.stored("a", "s")[:, 17:, 3].astype(int)
    assert blurred.shape == (12, 12) and blurred[0].any() and np.array_equal(blurred, blurred[::-1, ::-1])
    assert abs(blurred.sum() - 36 * 255) < 60


def test_pivots_borders_and_maps_stay_on_their_pixels(empty):
    empty.paint("art/s.png", RED)
    empty.paint("art/s_n.png", BLUE)
    settings = [{"match": "s", "pivot": [0.5, 1], "borders": 2, "outline": {}}]
    sprites = bake(empty, settings=settings, maps={"normal": {"suffix": "_n"}}, atlas={"scales": [1, 2]},
                   variants={"sunk": {"tint": "#00ff00", "shadow": {"offset": [-6, 0]}}})
    assert [sprites["s"][key] for key in ("size", "pivot", "borders")] == [[10, 10], [0.5, 0.9], [3, 3, 3, 3]]
    assert [sprites["s@sunk"][key] for key in ("size", "pivot", "borders")] == [[16, 10], [11 / 16, 0.9], [9, 3, 3, 3]]
    normals = empty.stored("a", "s@sunk", "normal")
    assert (normals[1:9, 7:15] == BLUE).all() and tuple(normals[5, 6]) == (128, 128, 255, 255)
    assert np.array_equal(empty.stored("a/2x", "s@sunk"), empty.stored("a", "s@sunk").repeat(2, 0).repeat(2, 1))


@pytest.mark.parametrize("name", ["cats", "heroes", "hats", "slimes"])
def test_every_kind_takes_them(empty, sample, name):
    (empty.root / "art_src").symlink_to(REPOSITORY / "art_src")
    rule = json.loads((REPOSITORY / f"rules/{name}.json").read_text())
    first, plain = next(iter(sample.manifest(name)["sprites"].items()))
    settings = [*rule.get("settings", []), {"match": f"/{first}", "outline": {"width": 3}}]
    empty.rule(name, **rule | {"settings": settings})
    empty.run("bake")
    assert empty.manifest(name)["sprites"][first]["size"] == [side + 6 for side in plain["size"]]


@pytest.mark.parametrize("keys, fault", [
    ({"variants": {"v": {"outline": "#000000"}}}, '"outline" takes an object'),
    ({"variants": {"v": {"shadow": {}}}, "atlas": {"clear_pixels": "keep"}}, '"clear_pixels" keeps'),
    ({"variants": {"v": {"outline": {}}}, "sheets": [{"match": "s", "cell": 4, "tileset": True}]}, "cannot grow"),
])
def test_what_cannot_hold_them_is_refused(empty, keys, fault):
    empty.paint("art/s.png", RED)
    empty.rule("a", source="art", **keys)
    assert fault in empty.run("bake", status=1).stderr

"""The sample's card textures that are made of noise look as their types should."""
import json

import numpy as np
import pytest
from PIL import Image

from project import REPOSITORY, Project

RULE = json.loads((REPOSITORY / "rules/textures.json").read_text())
TYPES = sorted(path.stem for path in (REPOSITORY / RULE["source"]).glob("*.json"))


@pytest.fixture(scope="module")
def draw(program, tmp_path_factory):
    """Renders a sprite of the sample, by default without its grain. One card is too small to measure coverage on."""
    project = Project(program, tmp_path_factory.mktemp("cards"))
    (project.root / "art_src").symlink_to(REPOSITORY / "art_src")
    rule = {**RULE, "sizes": {**RULE["sizes"], "big": [1024, 1024]}}
    project.rule("grained", **rule)
    project.rule("plain", **{**rule, "definitions": {**RULE["definitions"], "grained(colour)": "colour"}})

    def render(name, size="big", atlas="plain"):
        path = project.root / f"{atlas}-{name}-{size}.png"
        if not path.exists():
            project.run("render", atlas, f"{name}/{size}", "-o", path)
        with Image.open(path) as image:
            return np.asarray(image.convert("RGB")).astype(int)
    return render


def contrast(pixels):
    """How much brighter each pixel is than the commonest colour."""
    sums = pixels.sum(axis=2)
    return (sums - np.bincount(sums.ravel()).argmax()) / 3


def coloured(pixels):
    return contrast(pixels) != 0


def islands(mask):
    """The area of each connected part of a mask."""
    left = set(map(tuple, np.argwhere(mask).tolist()))
    areas = []
    while left:
        island = [left.pop()]
        for y, x in island:
            joined = left & {(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)}
            left -= joined
            island += joined
        areas.append(len(island))
    return np.array(areas)


def stretch(values):
    """How many times as fast values vary along x as along y."""
    return abs(np.diff(values, axis=1)).mean() / abs(np.diff(values, axis=0)).mean()


def hues(pixels):
    """In degrees from -180 to 180, so that reds lie together."""
    red, green, blue = pixels.transpose(2, 0, 1)
    return np.degrees(np.arctan2(3 ** 0.5 * (green - blue), 2 * red - green - blue))


def lines(pixels):
    return contrast(pixels) < -12


def clean_share(mask):
    """The share of 32x32 squares with nothing in them."""
    return 1 - mask.reshape(32, 32, 32, 32).any(axis=(1, 3)).mean()


@pytest.mark.parametrize("name, share", [("water", 0.2), ("normal", 0.4)])
def test_coverage(draw, name, share):
    assert coloured(draw(name)).mean() == pytest.approx(share, abs=0.03)


@pytest.mark.parametrize("name", ["water", "ground", "flying"])
def test_streaks_lie_along_x(draw, name):
    assert stretch(contrast(draw(name))) < 0.6


def test_ground_has_more_highlights_than_water_and_dimmer_ones(draw):
    ground, water = (contrast(draw(name)) for name in ["ground", "water"])
    assert (ground > 0).mean() > 1.5 * (water > 0).mean()
    assert ground[ground > 0].mean() < water[water > 0].mean()


def test_flying_has_larger_islands_than_water(draw):
    flying, water = (islands(coloured(draw(name, "battlefield"))) for name in ["flying", "water"])
    assert flying.mean() > 3 * water.mean()


def test_rock_covers_less_than_normal(draw):
    assert 0.1 < coloured(draw("rock")).mean() < coloured(draw("normal")).mean() - 0.05


def test_psychic_has_many_small_islands(draw):
    areas = islands(coloured(draw("psychic", "card")))
    assert len(areas) > 40
    assert areas.max() < 60


@pytest.mark.parametrize("name", ["grass", "poison"])
def test_lines_are_thin(draw, name):
    mask = lines(draw(name))
    assert 0.03 < mask.mean() < 0.2
    assert (mask[:-3, :-3] & mask[3:, :-3] & mask[:-3, 3:] & mask[3:, 3:]).sum() < 0.05 * mask.sum()


def test_poison_has_clean_areas_and_grass_has_none(draw):
    assert clean_share(lines(draw("poison"))) > 0.05
    assert clean_share(lines(draw("grass"))) < 0.01


def test_some_lines_continue_across_a_dual_card(draw):
    grass, poison, dual = (draw(name, "card") for name in ["grass", "poison", "grass+poison"])
    assert np.array_equal(dual[:, :10], grass[:, :10])
    assert np.array_equal(dual[:, -10:], poison[:, -10:])
    fading = (dual != grass).any(axis=2) & (dual != poison).any(axis=2)
    vines, tendrils = lines(grass)[fading], lines(poison)[fading]
    by_chance = vines.mean() * tendrils.mean()
    assert 2 * by_chance < (vines & tendrils).mean() < 0.9 * vines.mean()


def test_electric_varies_twice_as_fast_along_x(draw):
    assert stretch(contrast(draw("electric"))) >= 2


@pytest.mark.parametrize("size", RULE["sizes"])
@pytest.mark.parametrize("name", ["fire", "fairy"])
def test_hue_changes_from_top_to_bottom(draw, name, size):
    top, middle, bottom = (third.mean() for third in np.array_split(hues(draw(name, size)), 3))
    assert top + 8 < middle < bottom - 8


def test_fire_has_vertical_stripes_and_fairy_has_none(draw):
    assert stretch(hues(draw("fire", "card"))) >= 2
    assert stretch(hues(draw("fairy", "card"))) == pytest.approx(1, abs=0.25)


def test_ghost_is_grain_alone(draw):
    assert not coloured(draw("ghost", "card")).any()
    assert 1.5 < contrast(draw("ghost", "card", "grained")).std() < 8


@pytest.mark.parametrize("name", [name for name in TYPES if name != "ghost"])
def test_the_grain_of_ghost_lies_over(draw, name):
    grain, ghost = ((draw(each, "card", "grained") - draw(each, "card")).sum(axis=2) for each in [name, "ghost"])
    assert np.corrcoef(grain.ravel(), ghost.ravel())[0, 1] > 0.9

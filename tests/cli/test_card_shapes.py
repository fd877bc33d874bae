"""The sample's card textures that are made of shapes: bug, fighting, ice, dark, dragon and steel."""
import json

import numpy as np
import pytest
from PIL import Image

from project import REPOSITORY

SOURCE = REPOSITORY / "art_src/textures"
CARD, BATTLEFIELD, LARGE = (130, 180), (640, 360), (1024, 1024)


@pytest.fixture
def ink(empty):
    """How far each pixel of a type is from its plain background, without the grain."""
    def draw(name, size):
        texture = json.loads((SOURCE / f"{name}.json").read_text())
        # The haze behind dark's stars would hide where they end.
        texture["let"]["haze"] = "0"
        empty.write(f"art_src/{name}.json", json.dumps(texture))
        empty.rule("t", "textures", source="art_src", sizes={"s": size}, definitions={"grained(colour)": "colour"})
        empty.run("render", "t", f"{name}/s", "-o", "t.png")
        with Image.open(empty.root / "t.png") as image:
            sums = np.asarray(image.convert("RGB"), int).sum(axis=2)
        return abs(sums - np.bincount(sums.ravel()).argmax())
    return draw


def shapes(picture):
    """The rows and the columns of each group of touching pixels."""
    left = set(map(tuple, np.argwhere(picture).tolist()))
    while left:
        group = [left.pop()]
        for y, x in group:
            near = left & {(y + dy, x + dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1)}
            left -= near
            group += near
        yield np.array(group).T


def grid_strength(picture):
    """The strongest wave in the sums of the rows or of the columns, as a share of their mean."""
    spectra = [abs(np.fft.rfft(picture.sum(axis=axis))) for axis in (0, 1)]
    return max(spectrum[1:].max() / spectrum[0] for spectrum in spectra)


def test_dragon_has_the_pixels_of_its_formula(ink):
    scales = ink("dragon", CARD) > 0
    y, x = np.indices(scales.shape)
    # Rounding makes the exact ties exact.
    distance = abs(y % 32 - abs(16 * np.sin(np.radians(x * 10))) - (x - 65) ** 2 / 100).round(9)
    assert scales.sum() == 2110
    assert np.array_equal(scales, distance < 2)


def test_dragon_repeats_across_the_battlefield(ink):
    assert np.array_equal(ink("dragon", BATTLEFIELD)[:180], np.tile(ink("dragon", CARD), 5)[:, 5:-5])


def test_steel_is_constant_along_diagonals_of_varying_width(ink):
    steel = ink("steel", BATTLEFIELD)
    assert np.array_equal(steel[1:, :-1], steel[:-1, 1:])
    edges = np.flatnonzero(np.diff(steel[0] > steel.max() / 2))
    assert len(set(np.diff(edges)[::2])) >= 5


@pytest.mark.parametrize("name", ["bug", "fighting"])
def test_there_are_no_straight_grid_lines(ink, name):
    picture = ink(name, LARGE)
    marked = picture > picture.max() / 3
    assert 0.05 < marked.mean() < 0.4
    for lines in (marked, marked.T):
        assert lines.mean(axis=1).max() < 0.5
        assert not np.lib.stride_tricks.sliding_window_view(lines, 90, axis=1).all(axis=2).any()


@pytest.mark.parametrize("name", ["bug", "fighting", "ice", "dark"])
def test_no_grid_shows(ink, name):
    assert grid_strength(ink(name, LARGE)) < 0.15


def test_the_measure_of_a_grid_sees_dragons_columns(ink):
    assert grid_strength(ink("dragon", LARGE)) > 0.25


@pytest.mark.parametrize("size", [CARD, BATTLEFIELD])
@pytest.mark.parametrize("name", ["ice", "dark"])
def test_nothing_is_cut_by_the_border(ink, name, size):
    picture = ink(name, size)
    assert picture.sum() == picture[1:-1, 1:-1].sum() > 0


def test_every_snowflake_has_six_whole_arms(ink):
    picture = ink("ice", BATTLEFIELD)
    flakes = list(shapes(picture))
    assert len(flakes) > 80
    for y, x in flakes:
        weights = picture[y, x]
        places = x + 1j * y - np.average(x + 1j * y, weights=weights)
        # Six equal arms cancel in every moment below the sixth.
        moments = [abs(weights @ places ** n) / (weights @ abs(places) ** n) for n in range(2, 7)]
        assert max(moments[:-1]) < 0.1 and moments[-1] > 0.3, (x[0], y[0], moments)


def test_every_star_is_whole(ink):
    picture = ink("dark", BATTLEFIELD)
    stars = list(shapes(picture))
    assert len(stars) > 300
    for y, x in stars:
        star = picture[y, x].astype(float)
        assert (np.average(y, weights=star), np.average(x, weights=star)) == (np.median(y), np.median(x))
        assert np.ptp(y) == np.ptp(x)

"""What the frames of an Aseprite file look like."""
import itertools
import math

import numpy as np
import pytest

from aseprite_project import CLEAR, ase, bake, picture
from project import BLUE, GOLD, GREEN, RED

BLACK, WHITE = (0, 0, 0, 255), (255, 255, 255, 255)


@pytest.mark.parametrize("raw", [False, True])
def test_cels_are_cut_at_the_edges_of_the_canvas(empty, raw):
    rows = [[RED, GREEN], [BLUE, GOLD]]
    assert picture(empty, (2, 2), *[ase.layer(name) for name in "abc"], ase.cel(0, rows, (-1, -1), raw=raw),
                   ase.cel(1, rows, (1, 1), raw=raw), ase.cel(2, rows, (9, 0), raw=raw)) == [GOLD, CLEAR, CLEAR, RED]


def test_grey_has_alpha_and_no_hue(empty):
    assert picture(empty, (2, 1), ase.layer("a"), ase.layer("b", mode="hue"), ase.cel(0, [[(70, 90), (9, 255)]]),
                   ase.cel(1, [[(200, 255)]], (1, 0)), bits=16) == [(70, 70, 70, 90), (200, 200, 200, 255)]


@pytest.mark.parametrize("flags, second", [(ase.VISIBLE, CLEAR), (ase.VISIBLE | ase.BACKGROUND, GREEN)])
def test_the_clear_index_is_a_colour_in_the_background_alone(empty, flags, second):
    assert picture(empty, (3, 1), ase.palette([RED, GREEN, (1, 2, 3, 4)]), ase.old_palette([GOLD] * 3),
                   ase.layer("a", flags), ase.cel(0, [[0, 1, 2]]), bits=8, clear_index=1) == [RED, second, (1, 2, 3, 4)]


@pytest.mark.parametrize("six_bits, color", [(False, (63, 0, 21, 255)), (True, (255, 0, 85, 255))])
def test_old_palettes(empty, six_bits, color):
    colors = ase.old_palette([BLACK] * 255 + [(63, 0, 21)], six_bits)
    assert picture(empty, (1, 1), colors, ase.layer("a"), ase.cel(0, [[255]]), bits=8) == [color]


def test_a_linked_cel_takes_the_palette_of_its_own_frame(empty):
    bake(empty, ase.document((1, 1), [ase.palette([BLACK, RED]), ase.layer("a"), ase.cel(0, [[1]])],
                             [ase.palette([BLUE], first=1), ase.linked_cel(0, 0)], [ase.linked_cel(0, 1)], bits=8))
    assert [empty.pixels("all", f"a/{frame}") for frame in range(3)] == [[RED], [BLUE], [BLUE]]


@pytest.mark.parametrize("flags, alpha", [(ase.LAYER_OPACITY, 64), (0, 128)])
def test_the_opacities_of_layer_and_cel_multiply(empty, flags, alpha):
    assert picture(empty, (1, 1), ase.layer("a", opacity=128), ase.cel(0, [[RED]], opacity=128),
                   flags=flags) == [(*RED[:3], alpha)]


def test_hidden_and_reference_layers_and_unknown_chunks_are_left_out(empty):
    assert picture(empty, (1, 1), ase.layer("a"), ase.chunk(0x7777, b"news"), ase.layer("b", ase.HIDDEN),
                   ase.layer("c", ase.VISIBLE | ase.REFERENCE), ase.layer("d", ase.HIDDEN, ase.GROUP),
                   ase.layer("e", kind=ase.GROUP, level=1), ase.layer("f", level=2), ase.cel(0, [[RED]]),
                   *[ase.cel(index, [[BLUE]]) for index in (1, 2, 5)]) == [RED]


@pytest.mark.parametrize("z, top", [((0, 0, 0), BLUE), ((1, 0, 0), BLUE), ((2, 0, 0), RED), ((0, 0, -1), GREEN)])
def test_z_index(empty, z, top):
    cels = [ase.cel(i, [[color]], z=z[i]) for i, color in enumerate([RED, GREEN, BLUE])]
    assert picture(empty, (1, 1), *[ase.layer(name) for name in "abc"], *reversed(cels)) == [top]


@pytest.mark.parametrize("flags", [0, ase.GROUP_BLENDING])
@pytest.mark.parametrize("z", [(0, -1), (5, 0)])
def test_no_z_index_puts_a_cel_behind_the_background(empty, flags, z):
    assert picture(empty, (2, 1), ase.layer("back", ase.VISIBLE | ase.BACKGROUND), ase.layer("a"),
                   ase.cel(0, [[WHITE, WHITE]], z=z[0]), ase.cel(1, [[RED]], z=z[1]), flags=flags) == [RED, WHITE]


@pytest.mark.parametrize("flags, z, colors", [
    (ase.GROUP_BLENDING, (0, -1), [GREEN, BLUE]), (ase.GROUP_BLENDING, (0, -2), [GREEN, RED]),
    (ase.GROUP_BLENDING, (1, 0), [BLUE, BLUE]), (ase.GROUP_BLENDING, (2, 0), [RED, RED]),
    (0, (0, -1), [BLUE, BLUE]), (0, (0, -2), [GREEN, BLUE]), (0, (0, -3), [GREEN, BLUE]), (0, (0, -4), [GREEN, RED]),
    (0, (3, 0), [BLUE, BLUE]), (0, (4, 0), [RED, RED])])
def test_a_z_index_passes_a_group_in_one_step_only_if_groups_are_drawn_apart(empty, flags, z, colors):
    layers = [ase.layer("below"), ase.layer("g", kind=ase.GROUP), ase.layer("a", level=1),
              ase.layer("b", ase.HIDDEN, level=1), ase.layer("above")]
    assert picture(empty, (2, 1), *layers, ase.cel(0, [[RED, RED]], z=z[0]), ase.cel(2, [[GREEN]]),
                   ase.cel(4, [[BLUE, BLUE]], z=z[1]), flags=flags) == colors


@pytest.mark.parametrize("flags, color", [(0, BLUE), (ase.GROUP_BLENDING, (*BLUE[:3], 100))])
def test_a_group_is_blended_as_one_if_the_file_says_so(empty, flags, color):
    assert picture(empty, (1, 1), ase.layer("g", kind=ase.GROUP, opacity=100), ase.layer("a", level=1),
                   ase.layer("b", level=1), ase.cel(1, [[RED]]), ase.cel(2, [[BLUE]]),
                   flags=ase.LAYER_OPACITY | flags) == [color]


@pytest.mark.parametrize("flips", range(8))
def test_tiles_are_flipped_diagonally_first(empty, flips):
    tile = np.array([[1, 2], [3, 4]])
    colors = [CLEAR, RED, GREEN, BLUE, GOLD]
    number = 1 | flips << 29
    wanted = tile.T if number & ase.FLIP_DIAGONAL else tile
    wanted = wanted[::-1 if number & ase.FLIP_Y else 1, ::-1 if number & ase.FLIP_X else 1]
    assert picture(empty, (5, 2), ase.palette(colors), ase.tileset([tile, tile]), ase.layer("a", kind=ase.TILEMAP),
                   ase.tilemap_cel(0, [[0, number, 77]], (-1, 0)),
                   bits=8) == [colors[index] for row in wanted for index in (0, *row, 0, 0)]


def hard_light(b, s):
    return 2 * b * s if s < 0.5 else 1 - 2 * (1 - b) * (1 - s)


def soft_light(b, s):
    lifted = ((16 * b - 12) * b + 4) * b if b <= 0.25 else math.sqrt(b)
    return b - (1 - 2 * s) * b * (1 - b) if s <= 0.5 else b + (2 * s - 1) * (lifted - b)


def quotient(b, s):
    return 0 if b == 0 else 1 if b >= s else b / s


def lit(color, model):
    light = np.dot(model, [0.3, 0.59, 0.11])
    away = color - np.dot(color, [0.3, 0.59, 0.11])
    room = [(1 - light if part > 0 else light) / abs(part) for part in away if part != 0]
    return light + away * min([1, *room])


def saturated(color, model):
    return (color - color.min()) * np.ptp(model) / (np.ptp(color) or 1)


BY_CHANNEL = {"normal": lambda b, s: s, "multiply": lambda b, s: b * s, "screen": lambda b, s: b + s - b * s,
              "overlay": lambda b, s: hard_light(s, b), "darken": min, "lighten": max,
              "color dodge": lambda b, s: quotient(b, 1 - s), "color burn": lambda b, s: 1 - quotient(1 - b, s),
              "hard light": hard_light, "soft light": soft_light, "difference": lambda b, s: abs(b - s),
              "exclusion": lambda b, s: b + s - 2 * b * s, "addition": lambda b, s: min(b + s, 1),
              "subtract": lambda b, s: max(b - s, 0), "divide": quotient}
BY_COLOR = {"hue": lambda b, s: lit(saturated(s, b), b), "saturation": lambda b, s: lit(saturated(b, s), b),
            "color": lambda b, s: lit(s, b), "luminosity": lit}


@pytest.mark.parametrize("mode", ase.MODES)
def test_blend_modes_follow_their_formulas(empty, mode):
    random = np.random.default_rng(8)
    below, above = ([(*random.choice(256, 3, replace=False), 255) for _ in range(200)] for _ in range(2))
    # Colours with equal channels, on either side.
    tied = [(*color, 255) for color in itertools.product([100, 200], repeat=3)]
    below, above = below + tied + below[:8], above + above[:8] + tied
    found = picture(empty, (len(below) + 1, 1), ase.layer("a"), ase.layer("b", mode=mode), ase.cel(0, [below]),
                    ase.cel(1, [above + [GOLD]]))
    assert found.pop() == GOLD
    for pixel, b, s in zip(found, np.array(below)[:, :3] / 255, np.array(above)[:, :3] / 255):
        wanted = BY_COLOR[mode](b, s) if mode in BY_COLOR else list(map(BY_CHANNEL[mode], b, s))
        assert pixel == pytest.approx([*np.multiply(wanted, 255), 255], abs=1.01)


def test_a_mode_counts_for_less_over_a_half_clear_backdrop(empty):
    assert picture(empty, (1, 1), ase.layer("a"), ase.layer("b", mode="multiply"), ase.cel(0, [[(0, 0, 0, 128)]]),
                   ase.cel(1, [[WHITE]])) == [(63, 63, 63, 255)]

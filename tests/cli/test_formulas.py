"""The formula language and the kind textures, against docs/formulas.md and docs/textures.md."""
import json
import random

import numpy as np
import pytest

from project import schema

W, H = 37, 29
Y, X = np.mgrid[:H, :W].astype(float)
# Eighths and quarters, so that floats hold them exactly and comparisons meet ties.
LET = {"a": "(x - 18) / 4", "b": "(y - 14) / 8", "c": "rgb(x * 7, y * 9, 40, 200)", "d": "#c8643280"}
A, B = (X - 18) / 4, (Y - 14) / 8


def color(*channels):
    return np.stack(np.broadcast_arrays(*channels, X)[:4], axis=-1)


C, D = color(X * 7, Y * 9, 40, 200), color(200, 100, 50, 128)


def write(project, colors, size=(W, H), let=None, **keys):
    project.rule("t", "textures", source="art", sizes={"s": size}, atlas={"trim": False, "compression": "fast"}, **keys)
    for name, formula in colors.items():
        project.write(f"art/{name}.json", json.dumps({"let": let or {}, "color": formula}))


def image(project, name):
    width, height = project.manifest("t")["sprites"][f"{name}/s"]["size"]
    return np.array(project.pixels("t", f"{name}/s")).reshape(height, width, 4)


def draw(project, formulas, **keys):
    write(project, dict(enumerate(formulas)), **keys)
    project.run("bake", "--strict")
    return [image(project, name) for name in range(len(formulas))]


def measure(project, formulas, **keys):
    """Each number from -128 to 128, to a 65,536th, carried by three channels."""
    shared = {"bytes(n)": "rgb(floor(n) + 128, floor(fract(n) * 256), floor(fract(n * 256) * 256))"}
    images = draw(project, [f"bytes({formula})" for formula in formulas], definitions=shared, **keys)
    return [pixels @ [1, 2**-8, 2**-16, 0] - 128 for pixels in images]


def ratio(a, b):
    return np.where(b == 0, 0, a / np.where(b == 0, 1, b))


def mix(a, b, t):
    return a + (b - a) * np.clip(t, 0, 1)


def ease(t):
    return np.clip(t, 0, 1)**2 * (3 - 2 * np.clip(t, 0, 1))


def with_alpha(channels, alpha):
    return color(*np.moveaxis(channels, -1, 0)[:3], alpha)


def test_operators_and_functions_of_numbers(empty):
    expected = {
        "x": X, "y": Y, "w": W, "h": H, "12 + 0.5 + 1e-3": 12.501, "-a": -A, "+a": A,
        "a + b": A + B, "a - b - 1": A - B - 1, "a * b": A * B, "a / b": ratio(A, B), "a / 2 / 4": A / 8,
        "a mod b": A - B * np.floor(ratio(A, B)), "-a mod 3": -A % 3, "1 + 2 * x mod 5": 1 + 2 * X % 5,
        "a < b": A < B, "a <= b": A <= B, "a > b": A > B, "a >= b": A >= B, "a == b": A == B, "a != b": A != B,
        "a + 1 < b * 2": A + 1 < B * 2, "not a": A == 0, "not a < b": A >= B,
        "a and b": A * B != 0, "a or b": (A != 0) | (B != 0),
        "a > 1 or not b and x": (A > 1) | (B == 0) & (X != 0),
        "abs(a)": abs(A), "floor(a)": np.floor(A), "round(a)": np.floor(A + 0.5), "fract(a)": A % 1,
        "sqr(a)": A * A, "sqrt(a)": np.sqrt(np.maximum(A, 0)),
        "sin(a * 97 + y)": np.sin(np.radians(A * 97 + Y)), "cos(a * 97 + y)": np.cos(np.radians(A * 97 + Y)),
        "min(a, b, 1)": np.minimum(np.minimum(A, B), 1), "max(a, b)": np.maximum(A, B),
        "clamp(a, -1, 2)": np.clip(A, -1, 2),
        "smoothstep(-1, 3, a)": ease((A + 1) / 4), "smoothstep(3, -1, a)": ease((3 - A) / 4),
        "smoothstep(1, 1, a)": A >= 1, "length(a, b)": np.hypot(A, B),
        "angle(a, b) / 10": np.degrees(np.arctan2(B, A)) % 360 / 10,
        "if(a, b, 7)": np.where(A, B, 7), "mix(a, 9, b)": mix(A, 9, B),
        "gradient(b, 1, 5, -2)": np.interp(B, [0, 0.5, 1], [1, 5, -2]),
        "lightness(c)": C @ [77, 150, 29, 0] / 256 / 255, "lightness(#ffffff)": 1,
    }
    for (formula, wanted), found in zip(expected.items(), measure(empty, expected, let=LET)):
        assert np.abs(found - wanted).max() < 2e-4, formula


def test_operators_and_functions_of_colours(empty):
    t = B[..., None]
    expected = {
        "#c86432": with_alpha(D, 255), "d": D, "rgb(a * 99, 1.4, 1.6)": color(A * 99, 1, 2, 255),
        "c + d": with_alpha(C + D, 200), "d - c": with_alpha(D - C, 128), "c * d": with_alpha(C * D / 255, 200),
        "b * d": with_alpha(D * t, 128), "c / 2": with_alpha(C / 2, 200), "c + 300 - 290": with_alpha(C + 10, 200),
        "if(b, c, d)": np.where(t, C, D), "mix(c, d, b)": mix(C, D, t),
        "gradient(b, c, d, c)": mix(C, D, 1 - abs(2 * t - 1)),
        "bright(c, b)": with_alpha(mix(mix(C, 255, t), 0, -t), 200),
        "hue(c, 120)": C[..., [2, 0, 1, 3]], "hue(c, -120)": C[..., [1, 2, 0, 3]],
        "hue(c, 180)": with_alpha(C[..., :3].mean(axis=-1, keepdims=True) * 2 - C, 200),
        "fade(c, b + 2)": with_alpha(C, mix(0, 200, B + 2)),
        "rgb(1e38 * 10, 1e38 * 10 - 1e38 * 10, -1e38 * 10)": color(255, 0, 0, 255),
    }
    for (formula, wanted), found in zip(expected.items(), draw(empty, expected, let=LET)):
        assert np.abs(found - np.clip(wanted, 0, 255)).max() < 0.501, formula


def test_sines_are_exact_where_they_can_be(empty):
    [found] = measure(empty, ["sin(x * 180) == 0 and sin(x * 360 + 150) == 0.5 and sin(-90 - y * 360) == -1"
                              " and cos(x * 360) == 1 and cos(y * 360 - 120) == -0.5 and cos(90 + y * 180) == 0"])
    assert found.all()


def test_noise(empty):
    one, two, other, line, rand = measure(empty, [
        "noise(x / 8, y / 8, 1, 1)", "noise(x / 8, y / 8, 2, 1)", "noise(x / 8, y / 8, 1, 2)", "noise(x / 8, 3, 1)",
        "rand(x / 4, y / 4, 1)"], size=(128, 128))
    for noise in [one, two, other, line]:
        assert 0.3 < abs(noise).max() <= 1 and not noise[::8, ::8].any()
    assert abs(np.diff(one)).max() < 3 / 8 and abs(one - other).mean() > 0.1
    second_octave = 3 * two - 2 * one
    assert abs(second_octave[::4, ::4]).max() < 1e-3 and 0.8 < second_octave.std() / one.std() < 1.2
    assert (line == line[0]).all()
    assert (rand == rand[::4, ::4].repeat(4, 0).repeat(4, 1)).all()
    assert np.histogram(rand, 4, (0, 1))[0].min() > rand.size / 5 and 0 <= rand.min() and rand.max() < 1


def test_cells_and_scatter_against_a_search_of_all_points(empty):
    names = ["cells", "cell_edge", "cell_dx", "cell_dy", "cell_luck"]
    scattered = [f"scatter(x, y, 8, 20, 5, {shape})" for shape in ["20 - length(dx, dy)", "luck", "room"]]
    found = measure(empty, [f"{name}(x / 8, y / 8, 5)" for name in names] + scattered, size=(112, 112))
    cells, edge, dx, dy, luck, cone, luckiest, roomiest = found
    y, x = np.mgrid[:112, :112] / 8
    places = np.stack([x - dx, y - dy], axis=-1).reshape(-1, 2)
    _, first = np.unique(np.floor(places), axis=0, return_index=True)
    points, lucks = places[first], luck.ravel()[first]
    inner = np.s_[32:80, 32:80]
    distances = np.hypot(x[inner][..., None] - points[:, 0], y[inner][..., None] - points[:, 1])
    ranked = np.sort(distances)
    rooms = np.minimum(np.sort(np.linalg.norm(points[:, None] - points, axis=-1))[:, 1], 1) * 8
    assert np.allclose(cells[inner], ranked[..., 0], atol=1e-3)
    assert np.allclose(edge[inner], ranked[..., 1] - ranked[..., 0], atol=1e-3)
    assert np.allclose(cone[inner], 20 - 8 * ranked[..., 0], atol=1e-2)
    clear_of_a_rim = abs(distances - 2.5).min(axis=-1) > 1e-3
    for greatest, own in [(luckiest, lucks), (roomiest, rooms)]:
        assert abs(greatest[inner] - (own * (distances < 2.5)).max(axis=-1))[clear_of_a_rim].max() < 1e-2


@pytest.mark.parametrize("spacing, radius", [(16, 5), (16, 16), (16, 17), (8, 24)])
def test_scatter_never_clips(empty, spacing, radius):
    """A cone cut off at a cell's edge would leave a step. Each cone of the lucky few stands alone."""
    shape = f"(luck < 0.15) * ({radius} - length(dx, dy))"
    [found] = measure(empty, [f"scatter(x, y, {spacing}, {radius}, 3, {shape})"], size=(160, 160))
    assert found.max() > radius - 1
    assert max(abs(np.diff(found, axis=axis)).max() for axis in (0, 1)) < 1.001


@pytest.mark.parametrize("call", [
    "noise((x - 40) / 8, (y - 40) / 8, 3, 1, {})", "scatter(x - 40, y - 40, 8, 12, 1, luck * room + dx - dy, {})",
    *[name + "((x - 40) / 8, (y - 40) / 8, 1, {})" for name in ["cells", "cell_edge", "cell_dx", "cell_luck"]]])
def test_tiles_have_no_seam(empty, call):
    both, across = measure(empty, [call.format("3, 5"), call.format("3, 0")], size=(96, 96))
    assert (both[:, 24:] == both[:, :-24]).all() and (both[40:] == both[:-40]).all() and both.std() > 0.05
    assert (across[:, 24:] == across[:, :-24]).all() and (across[40:] != across[:-40]).any()
    if call.startswith(("noise", "cells")):
        assert max(abs(np.diff(both, axis=axis)).max() for axis in (0, 1)) < (0.7 if "noise" in call else 0.126)


SHAPES = [f"(@ {word} @)" for word in "+ - * / mod + - * / < <= > >= == != and or".split()] + [
    f"{name}(@)" for name in "abs floor round fract sqr sqrt sin cos -".split()] + [
    "(not @)", "min(@, @)", "max(@, @)", "clamp(@, @, @)", "smoothstep(@, @, @)", "length(@, @)", "angle(@, @)",
    "if(@, @, @)", "mix(@, @, @)", "noise(@, @, 2, 1)", "noise(@, @, 3, 1, 3, 7)", "noise(@, 2, 1)", "rand(@, @, 1)",
    "cells(@, @, 1, 3, 3)", "scatter(@, @, 3, 2, 1, dx + @)", "lightness(hue(bright(#336699, @), @))"]
EXTREMES = "0 1 -0.5 -7.3 90 1e-30 1e-38*0.01 8388607.5 1e9 -2147483648 3e38 3e38*9 -3e38*9 3e38*9*0 0*-1".split()


def random_colors(leaves):
    chance = random.Random(6)

    def grow(depth):
        if depth == 0:
            return f"({chance.choice(leaves)})"
        first, *rest = chance.choice(SHAPES).split("@")
        return first + "".join(grow(chance.randrange(depth)) + part for part in rest)

    # The last two channels show the low bits, and the size of what is huge.
    return [f"show({grow(4)})" for _ in range(200)], {
        "show(n)": "rgb(128 + n * 50, fract(n * 65536) * 255, sqrt(sqrt(sqrt(sqrt(abs(n))))))"}


def test_every_simd_target_gives_the_same_bytes(empty):
    varying = ["x - 18", "y / 7 - 2", "(x - 9) * 1e8", "(y - 9) * 1e38", "x * 1e-38 / 9"]
    formulas, let = random_colors(EXTREMES + varying * 4)
    write(empty, dict(enumerate(formulas)), let=let)
    refusal = empty.run("check", status=1, env={"SPRITEBAKE_SIMD": "none"}).stderr
    files = []
    for target in refusal.partition("it has ")[2].strip().split(", "):
        empty.run("bake", "--cache", f"cache-{target}", env={"SPRITEBAKE_SIMD": target})
        files.append(empty.manifest("t")["files"])
    assert files and all(each == files[0] for each in files)
    assert len({(sprite["x"], sprite["y"]) for sprite in empty.manifest("t")["sprites"].values()}) > 50


def test_folding_constants_changes_nothing(empty):
    formulas, let = random_colors([f"same({number})" for number in EXTREMES])
    folded = draw(empty, formulas, size=(3, 1), let={**let, "same(n)": "n"})
    computed = draw(empty, formulas, size=(3, 1), let={**let, "same(n)": "if(x < 0, 77, n)"})
    assert [formula for formula, a, b in zip(formulas, folded, computed) if (a != b).any()] == []
    assert len({pixels.tobytes() for pixels in folded}) > 20


def rendered(project):
    return project.report("bake")["atlases"]["t"]["invalidated"]


def test_spelling_remakes_nothing_and_a_definition_only_its_users(empty):
    shared = {"ink": "#336699", "wave(n)": "noise(x / n, y / n, 2, 1)"}
    write(empty, {"sea": "bright(ink, wave(8))", "sky": "bright(#99ccff, wave(9))", "flat": "#102030"},
          definitions=shared)
    assert rendered(empty) == 3
    shared = {"swell(size)": "noise(x/size, y/size, 2, 1)", "blue": "#336699", "unused": "x"}
    write(empty, {"sea": ["bright(blue,", "  (swell(8)))"], "sky": "bright(#99CCFF,swell(9.0))"},
          definitions=shared)
    assert rendered(empty) == 0
    write(empty, {}, definitions={**shared, "blue": "#336698"})
    assert rendered(empty) == 1
    write(empty, {}, definitions={**shared, "swell(size)": "x / size"})
    assert rendered(empty) == 2


@pytest.mark.parametrize("place", [None, "shared.json", "art/shared.json"])
def test_shared_definitions_are_hidden_only_from_the_texture(empty, place):
    shared = {"level": 10, "twice": "2 * level"}
    if place:
        empty.write(place, json.dumps(shared))
    [found] = draw(empty, ["rgb(level, twice, 0)"], let={"level": "7"}, definitions=place or shared)
    assert (found == [7, 20, 0, 255]).all()
    assert empty.manifest("t")["textures"] == {"sizes": {"s": [W, H]}, "types": ["0"]}
    schema("manifest").validate(empty.manifest("t"))


def test_duals(empty):
    write(empty, {"red": "#ff0000", "blue": "#0000ff", "ramp": "rgb(x, y, 0)"}, duals=["red+blue"])
    empty.run("bake")
    assert set(empty.manifest("t")["sprites"]) == {"red/s", "blue/s", "ramp/s", "red+blue/s"}
    share = ease((X / W + 0.3 * (Y / H - 0.5) - 0.35) / 0.3)
    assert abs(image(empty, "red+blue") - color(255 - 255 * share, 0, 255 * share, 255)).max() < 0.501
    write(empty, {}, duals=True, dual="if(y < edge, first, second)", definitions={"edge": 5})
    empty.run("bake")
    assert len(empty.manifest("t")["sprites"]) == 9
    assert (image(empty, "ramp+red") == np.where(Y[..., None] < 5, image(empty, "ramp"), image(empty, "red"))).all()
    write(empty, {}, duals=["red+bleu"])
    assert '"blue"?' in empty.run("check", status=1).stderr


@pytest.mark.parametrize("text, words", [
    ('{"color": "rgb(1, ‸nosie(x, y, 1, 1), 3)"}', '"noise"?'),
    ('{"let": {"ripple": "x"},\n "color": "rgb(1, 2, ‸riple)"}', '"ripple"?'),
    (r'{"color": "rgb(\t1,\n\u0032 \/ 2, ‸z)"}', 'unknown name "z"'),
    ('{"color": ["rgb(1,",\n  "",\n  "  2, 3 ‸% 4)"]}', 'write "mod"'),
    ('{"let": {\n"f(n)": "n + ‸sqrt(1, 2)"},\n"color": "rgb(f(1), 2, 3)"}', "sqrt(a)"),
    ('{"let": {"a": "b", "b": "1 + ‸a"}, "color": "a"}', "a -> b -> a"),
    ('{"let": {‸"x": "1"}, "color": "#000000"}', "texture's own"),
    ('{"color": "rgb(1, 2, 3‸"}', "ends"),
    ('{"color": "rgb(1, 2, 3 ‸× 4)"}', '"×"'),
    ('{"color": "rgb(1, 2, 1 < x ‸< 3)"}', "chained"),
    ('{"color": "rgb(1, 2, ‸1e99)"}', "no number"),
    ('{"color": "mix(‸#12345, #000000, 1)"}', "no colour"),
    ('{"color": "mix(#123456, ‸4, 1)"}', "where a colour"),
    ('{"color": " ‸x + y"}', "where a colour"),
    ('{"color": "#ffffff * rand(x, y, ‸x)"}', "same at every pixel"),
    ('{"color": "#ffffff * noise(x, y, ‸13, 1)"}', "1 to 12"),
    ('{"color": "#ffffff * cells(x, y, 1, 4, ‸8193)"}', "0 to 8192"),
    ('{"color": "#ffffff * scatter(x, y, 4, ‸12.5, 1, 1)"}', "3 times"),
])
def test_a_mistake_is_shown_at_its_place(empty, text, words):
    write(empty, {})
    empty.write("art/a.json", text.replace("‸", ""))
    lines = text[:text.index("‸")].split("\n")
    errors = empty.run("check", status=1).stderr
    assert f"art/a.json:{len(lines)}:{len(lines[-1]) + 1}: error" in errors and words in errors


@pytest.mark.parametrize("words, number, let, size", [
    ("256 levels", "(" * 257 + "x" + ")" * 257, {}, 8),
    ("256 levels", "-" * 257 + "x", {}, 8),
    ("100,000 symbols", "x" + "+x" * 50_000, {}, 8),
    ("1,024 levels", "v1100", {"v0": "x", **{f"v{n + 1}": f"v{n}" for n in range(1100)}}, 8),
    ("1,000,000 parts", "scatter(x, y, 1, 3, 1, " * 4 + "1" + ")" * 4, {}, 8),
    ("100,000 operations", "f20(x)", {"f0(n)": "sin(n)", **{f"f{n + 1}(n)": f"f{n}(f{n}(n))" for n in range(20)}}, 8),
    ("32 parameters", "x", {"f(" + ",".join(f"p{n}" for n in range(33)) + ")": "1"}, 8),
    ("50,000,000,000 steps", "+".join(f"noise(x, y, 12, {n})" for n in range(20)), {}, 4000),
], ids=lambda value: str(value)[:20])
def test_each_limit_refuses(empty, words, number, let, size):
    write(empty, {"a": f"#ffffff * ({number})"}, (size, size), let)
    errors = empty.run("bake", status=1).stderr
    assert words in errors and "art/a.json:1:" in errors

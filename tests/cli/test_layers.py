"""The kind `layers`: its pixels against a model, what an edit remakes, and its messages."""
import itertools
import json
import random
import re

import numpy as np
import pytest
from PIL import Image

from layers_model import MODES, Model
from project import BLUE, GREEN, RED, REPOSITORY, schema

PALETTES = {"red": {"main": "#c82828", "shades": ["#200000", "#c82828c0", "#ffe0e0"]},
            "blue": {"main": "#3246c880", "shades": ["#000020", "#e0e0ff"]}}
AXES = {"pose": ["sit", "run"], "frame": 2}


def bake(project, command="bake", status=0, **keys):
    rule = {"kind": "layers", "source": "art", "palettes": PALETTES, "axes": AXES, **keys}
    project.write("rules/toys.json", json.dumps(rule, indent=1))
    return rule, project.run(command, status=status).stderr


def baked_pixels(project, name):
    entry = project.manifest("toys")["sprites"][name]
    return np.array(project.pixels("toys", name)).reshape(entry["h"], entry["w"], 4)


@pytest.fixture
def toys(empty):
    for name, color, size in [("sit", RED, (4, 4)), ("run", GREEN, (6, 3)), ("sheet", BLUE, (8, 8))]:
        empty.paint(f"art/{name}.png", color, size)
    return empty


def random_layer(rng, recipes, depth, modes=(*MODES, "mask", "erase")):
    def some(options):
        return {key: make() for key, make in options.items() if rng.random() < 0.3}

    def when():
        return rng.choice([{"pose": "run"}, {"palette": ["red"], "frame": 1}, {"frame": [0]}])

    sources = [lambda: {"image": rng.choice(["sit.png", "{pose}.png"])},
               lambda: {"sheet": "sheet.png", "cell": [rng.choice([1, "{pose}"]), rng.choice([0, "{frame}"])]},
               lambda: {"color": rng.choice(["#10e08060", "{palette}.main"])}]
    options = {"ramp": lambda: rng.choice(["{palette}.shades", ["#000000", "red.main", "{palette}.shades"]]),
               "tint": lambda: rng.choice(["#ffc080", "{palette}.main"]), "mirror": lambda: rng.random() < 0.7,
               "offset": lambda: [rng.randint(-2, 2), rng.randint(-2, 2)], "blend": lambda: rng.choice(modes),
               "opacity": lambda: rng.choice([0.25, 0.5, 0.9]), "size": lambda: [rng.randint(4, 7), 6],
               "hidden": lambda: rng.random() < 0.2}
    if depth:
        sources.append(lambda: {"group": [random_layer(rng, recipes, depth - 1) for _ in range(3)]})
        options["mask"] = lambda: random_layer(rng, recipes, depth - 1, ("mask", "erase"))
    if recipes:
        sources.append(lambda: {"recipe": rng.choice(recipes)})
    overrides = [{"when": when(), **some(options)} for _ in range(rng.randint(0, 2))]
    return {**rng.choice(sources)(), **some(options), **some({"when": when}), "overrides": overrides}


@pytest.mark.parametrize("seed", range(6))
def test_random_rules_equal_the_model(toys, seed):
    noise, rng = np.random.default_rng(seed), random.Random(seed)
    for name, shape in [("sit", (5, 7)), ("run", (9, 8)), ("sheet", (14, 16))]:
        pixels = noise.integers(0, 256, (*shape, 4), np.uint8)
        pixels[..., 3] = noise.choice([0, 40, 200, 255, 255], shape)
        Image.fromarray(pixels, "RGBA").save(toys.root / f"art/{name}.png")
    recipes = {}
    for name in "abcdef":
        recipes[name] = [random_layer(rng, list(recipes), 1) for _ in range(4)]
    sprites = {name + "/{palette}/{pose}/{frame}": name for name in recipes}
    rule, _ = bake(toys, size=[8, 7], recipes=recipes, sprites=sprites, atlas={"trim": False})
    for name, palette, pose, frame in itertools.product(recipes, PALETTES, AXES["pose"], range(2)):
        wanted = Model(toys.root, rule, {"palette": palette, "pose": pose, "frame": frame}).group(recipes[name])
        wanted[wanted[..., 3] == 0] = 0
        assert baked_pixels(toys, f"{name}/{palette}/{pose}/{frame}").tolist() == wanted.tolist()


def test_sizes_follow_the_art_where_the_rule_gives_none(toys):
    bake(toys, atlas={"trim": False}, sprites={
        "reach": ["sit.png", {"image": "run.png", "offset": [1, -1]}],
        "backdrop": [{"color": "#3246c8"}, "sit.png", "run.png"],
        "masked": {"color": "#3246c8", "mask": "run.png"},
        "cell": {"sheet": "sheet.png", "size": [2, 4], "cell": 7},
        "swap/{pose}": {"image": "sit.png", "overrides": [{"when": {"pose": "run"}, "image": "sheet.png"}]}})
    shapes = {name: baked_pixels(toys, name).shape[1::-1] for name in toys.manifest("toys")["sprites"]}
    assert shapes == {"reach": (7, 4), "backdrop": (6, 4), "masked": (6, 3), "cell": (2, 4), "swap/sit": (4, 4),
                      "swap/run": (8, 8)}
    assert toys.colors("toys", "backdrop") == {RED, GREEN, BLUE}
    assert toys.colors("toys", "masked") == {BLUE}


@pytest.mark.parametrize("name, animation", [("{pose}_{step}", "sit"), ("{step}/{pose}", "sit"),
                                             ("a/{step}/{pose}", "a/sit"), ("{pose}{step}", "sit")])
def test_an_axis_gives_frames_in_its_own_order(toys, name, animation):
    bake(toys, axes={"pose": ["sit", "run"], "step": ["z", 3, "a"]}, frames="step", frame_ms=70,
         sprites={name: "{pose}.png", "still": "sit.png"})
    manifest = toys.manifest("toys")
    schema("manifest").validate(manifest)
    assert len(manifest["animations"]) == 2
    assert re.findall(r'"sprite": "(.*?)"', json.dumps(manifest["animations"][animation])) == [
        name.format(pose="sit", step=step) for step in "z3a"]
    assert manifest["layers"] == {"names": [name, "still"], "axes": [
        {"name": "palette", "values": ["red", "blue"]}, {"name": "pose", "values": ["sit", "run"]},
        {"name": "step", "values": ["z", "3", "a"]}]}


def test_an_edit_remakes_only_the_sprites_that_read_it(toys):
    def remade():
        return toys.report("bake")["atlases"]["toys"]["invalidated"]

    sheet = Image.new("RGBA", (8, 4), RED)
    sheet.paste(GREEN, (4, 0, 8, 4))
    sheet.save(toys.root / "art/sheet.png")
    bake(toys, size=[4, 4], sprites={"{palette}/{pose}/{frame}": [
        {"sheet": "sheet.png", "cell": "{frame}"},
        {"color": "{palette}.main", "mask": "{pose}.png", "opacity": 0.5, "when": {"frame": 0}},
        {"image": "run.png", "offset": [0, 3], "when": {"pose": "run"}}]})
    rule = toys.root / "rules/toys.json"
    rule.write_text(rule.read_text().replace("#3246c880", "#3246c890"))
    assert remade() == 2
    toys.paint("art/sit.png", RED, (3, 3))
    assert remade() == 2
    sheet.putpixel((0, 0), BLUE)
    sheet.save(toys.root / "art/sheet.png")
    assert remade() == 4
    rule.write_text(rule.read_text().replace("#ffe0e0", "#ffffff"))
    assert remade() == 0


@pytest.mark.parametrize("layer, culprit, message", [
    ({"imgae": "sit.png"}, "imgae", 'did you mean "image"?'),
    ({"image": "{pose}s.png"}, "{pose}s.png", 'did you mean "sit.png"?'),
    ({"image": "{poze}.png"}, "{poze}", 'did you mean "pose"?'),
    ({"image": "{pose.png"}, "{pose.png", "a brace here has no partner"),
    ({"image": "../sit.png"}, "../sit", "not a path inside the source folder"),
    ({"image": "sit.png", "color": "#ffffff"}, '"color"', 'use "tint"'),
    ({"image": "sit.png", "tint": "{palette}.mian"}, "mian", 'did you mean "main"?'),
    ({"image": "sit.png", "tint": "bleu.main"}, "bleu", 'did you mean "blue"?'),
    ({"image": "sit.png", "tint": "red.shades"}, "red.shades", 'only "ramp" takes a list'),
    ({"image": "sit.png", "ramp": "red.main"}, "red.main", "a ramp takes 2 to 256 colours"),
    ({"image": "sit.png", "blend": "multipy"}, "multipy", 'did you mean "multiply"?'),
    ({"image": "sit.png", "opacity": 50}, "opacity", "must be from 0 to 1"),
    ({"image": "sit.png", "when": {"pose": "rum"}}, "rum", 'did you mean "run"?'),
    ({"image": "sit.png", "cell": 0}, '"cell"', "only a sheet has cells"),
    ({"sheet": "sheet.png", "size": [8, 8], "cell": "{pose}"}, '"cell"', "1 column and 1 row"),
    ({"sheet": "sheet.png", "size": [4, 4], "cell": "{frame}"}, '"cell"', "put {frame} in that name"),
    ({"sheet": "sheet.png", "cell": 0}, "sheet.png", "have no size"),
    ("bdy", "bdy", 'did you mean "body"?'),
    ("outer", '   "outer"', "outer -> body -> outer"),
])
def test_a_mistake_is_reported_once_at_its_line(toys, layer, culprit, message):
    _, messages = bake(toys, "check", 1, recipes={"outer": ["body", "body"], "body": [layer]},
                       sprites={"a/{palette}/{pose}": "outer", "b/{pose}/{palette}": "body"})
    [line] = re.findall(r"rules/toys.json:(\d+):\d+: error", messages)
    assert culprit in (toys.root / "rules/toys.json").read_text().splitlines()[int(line) - 1]
    assert message in messages


@pytest.mark.parametrize("keys, message", [
    ({"palettes": {"red": {"main": "crimson"}}}, '"crimson" is no colour'),
    ({"axes": {**AXES, "palette": ["red", "bleu"]}}, 'there is no palette "bleu"'),
    ({"axes": {"pose": ["sit", "sit"]}}, "listed twice"),
    ({"sprites": {"{pose}": "sit.png", "run": "run.png"}}, 'two sprites would be named "run"'),
    ({"sprites": {"{frame}": "sit.png"}, "frames": "frame"}, "would have no name"),
    ({"sprites": {"{pose}": {"color": "red.main"}}}, "nothing gives this layer a size"),
    ({"sprites": {"{pose}": []}}, "has no layer"),
    ({"axes": dict.fromkeys("abcde", 65536), "sprites": {"{a}{b}{c}{d}{e}": "sit.png"}}, "past the limit"),
    ({"recipes": {f"r{i}": f"r{i + 1}" for i in range(5000)}, "sprites": {"{pose}": "r0"}}, "limit of 64"),
])
def test_a_mistake_in_the_tables_does_not_spread(toys, keys, message):
    layers = [{"image": "sit.png", "tint": "{palette}.main", "when": {"pose": pose}} for pose in AXES["pose"]]
    _, messages = bake(toys, "check", 1, **{"sprites": {"{palette}/{pose}": layers}, **keys})
    assert len(re.findall(r":\d+: error", messages)) == 1 and message in messages


@pytest.mark.parametrize("twice", [lambda name: [name, {"recipe": name, "mirror": True}],
                                   lambda name: {"recipe": name, "mask": name, "mirror": True}])
def test_a_recipe_that_is_named_twice_is_built_once(toys, twice):
    recipes = {"r0": "{pose}.png", **{f"r{i + 1}": twice(f"r{i}") for i in range(30)}}
    bake(toys, recipes=recipes, sprites={"{pose}": "r30"})
    assert toys.colors("toys", "run") == {GREEN}


def test_the_first_example_of_the_manual_bakes(empty):
    text = re.search(r"```json\n(.*?)```", (REPOSITORY / "docs/layers.md").read_text(), re.S)[1]
    schema("rule").validate(json.loads(text))
    empty.write("rules/blobs.json", text)
    (empty.root / "art_src").symlink_to(REPOSITORY / "art_src")
    empty.run("bake", "--strict")
    assert sorted(empty.manifest("blobs")["sprites"]) == ["blob/berry", "blob/lime", "blob/tide"]


def test_an_animation_has_its_own_length_speed_and_repeat(toys):
    rule, _ = bake(toys, axes={"pose": ["sit", "run"], "frame": 3}, frames="frame",
                   animations=[{"when": {"pose": "run"}, "frames": 2, "frame_ms": 70, "repeat": 1}],
                   sprites={"{pose}/{frame}": "{pose}.png"})
    schema("rule").validate(rule)
    manifest = toys.manifest("toys")
    assert sorted(manifest["sprites"]) == ["run/0", "run/1", "sit/0", "sit/1", "sit/2"]
    assert manifest["animations"]["run"] == [{"sprite": f"run/{n}", "ms": 70} for n in range(2)]
    assert len(manifest["animations"]["sit"]) == 3 and manifest["repeats"] == {"run": 1}


def test_a_swap_replaces_one_palettes_list_with_anothers(toys):
    toys.paint("art/coat.png", (32, 0, 0, 255), (2, 2))
    bake(toys, palettes={"red": {"coat": ["#200000", "#ff0000"]}, "blue": {"coat": ["#000020", "#0000ff"]}},
         axes={"hue": ["red", "blue"]}, sprites={"{hue}": {"image": "coat.png", "swap": {"red.coat": "{hue}.coat"}}})
    assert [toys.pixels("toys", name)[0] for name in ("red", "blue")] == [(32, 0, 0, 255), (0, 0, 32, 255)]


def test_sprites_that_come_out_blank_are_noted(toys):
    _, said = bake(toys, sprites={"{pose}/{frame}": {"group": [{"image": "sit.png", "when": {"frame": 0}}],
                                                     "size": [4, 4]}})
    assert re.search(r"2 .*came out blank", said)

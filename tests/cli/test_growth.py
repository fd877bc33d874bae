"""Rules with an entry, or a mistake, for each of many sprites mean what they mean with a few."""
import random
import re

import pytest

from aseprite_project import ase
from project import BLUE, GREEN, RED

# Past the length up to which a list of names is searched whole.
MANY = 700


def paint_many(project, names):
    project.paint("one.png", RED, (4, 4))
    picture = (project.root / "one.png").read_bytes()
    for name in names:
        project.write(f"art/{name}.png", picture)


def expression_of(pattern):
    """What the manual says that a pattern matches, for a path with a slash after it."""
    folders_only = pattern.endswith("/")
    pattern = pattern.removesuffix("/")
    parts = ([] if "/" in pattern else ["**"]) + [part for part in pattern.split("/") if part]
    parts += ["*"] if folders_only or pattern.endswith("/**") else []
    wildcards = {"*": "[^/]*", "?": "[^/]"}
    return re.compile("".join(
        "([^/]+/)*" if part == "**" else
        "".join(wildcards.get(piece, re.escape(piece[-1])) for piece in re.findall(r"\\?.", part)) + "/"
        for part in parts))


@pytest.mark.parametrize("seed", range(3))
def test_many_patterns_act_as_if_each_were_tried_in_turn(empty, seed):
    rng = random.Random(seed)
    letters = [*"aaabbcé", "\\*"]

    def random_path(pieces):
        return "/".join("".join(rng.choices(pieces, k=rng.randint(1, 3))) for _ in range(rng.randint(1, 3)))

    def random_pattern():
        start, end = rng.choice(["", "", "/", "**/"]), rng.choice(["", "", "", ".png", "/", "/**", "/**/a"])
        return start + random_path(letters + ["*", "?"]) + end

    names = {random_path(letters).replace("\\", "") for _ in range(150)}
    lists = [[random_pattern(), "!" + random_pattern(), random_pattern()][:rng.randint(1, 3)] for _ in range(150)]
    paint_many(empty, names)
    empty.rule("all", source="art", animations=False,
               settings=[{"match": match, "pivot": [(number + 1) / 256, 0]} for number, match in enumerate(lists)])

    pivots, idle = {}, []
    for number, match in enumerate(lists):
        selected = set()
        for pattern in match:
            expression = expression_of(pattern.removeprefix("!"))
            found = {name for name in names if expression.match(name + "/") or expression.match(name + ".png/")}
            selected = selected - found if pattern.startswith("!") else selected | found
            idle += [] if found else [pattern.replace("\\", "\\\\")]
        pivots.update(dict.fromkeys(selected, [(number + 1) / 256, 0]))
    assert idle and len({x for x, _ in pivots.values()}) > 5

    said = [one["message"] for one in empty.report("bake")["diagnostics"]]
    assert said == [f'the pattern "{pattern}" matches no sprite or animation' for pattern in idle]
    sprites = empty.manifest("all")["sprites"]
    assert {name: sprite["pivot"] for name, sprite in sprites.items() if "pivot" in sprite} == pivots


def test_each_file_has_its_own_entry_in_include_exclude_and_sheets(empty):
    names = [f"set{number % 10}/unit_{number}_idle" for number in range(MANY)]
    paint_many(empty, names)
    sheets = [{"match": name, "columns": 1 + number % 2} for number, name in enumerate(names) if number % 7]
    empty.rule("all", source="art", include=[f"/{name}.png" for name in names[1:]],
               exclude=[f"*_{number}_*" for number in range(0, MANY, 7)],
               sheets=[{"match": "*", "columns": 4}, *sheets])
    empty.run("bake", "--strict")
    assert set(empty.manifest("all")["sprites"]) == {
        f"{name}/{cell}" for number, name in enumerate(names) if number % 7 for cell in range(1 + number % 2)}


def test_the_last_entry_of_layers_wins_with_or_without_a_match(empty):
    colors = {"red": RED, "green": GREEN, "blue": BLUE}
    cels = [ase.cel(index, [[color]]) for index, color in enumerate(colors.values())]
    for name in "abc":
        empty.write(f"art/{name}.aseprite", ase.document((1, 1), [*map(ase.layer, colors), *cels]))
    empty.rule("all", source="art",
               layers=[{"match": ["a", "b"], "only": "blue"}, {"only": "green"}, {"match": "b", "only": "red"}])
    empty.run("bake", "--strict")
    assert [empty.colors("all", f"{name}/0") for name in "abc"] == [{GREEN}, {RED}, {GREEN}]


def wrong_cells(project, right, wrong):
    project.paint("art/sheet.png", RED, (len(right), 1))
    animations = {f"a{number}": [name] for number, name in enumerate(wrong)}
    project.rule("all", source="art", sheets=[{"match": "*", "cell": 1, "names": right, "animations": animations}])
    return right


def wrong_folders(project, right, wrong):
    for name in right:
        (project.root / "art" / name).mkdir(parents=True)
    project.rule("all", source=[f"art/{name}" for name in wrong])
    return [f"art/{name}" for name in right]


def layers_rule(project, layers, **keys):
    (project.root / "art").mkdir(exist_ok=True)
    sprites = {f"s{number}": layer for number, layer in enumerate(layers)}
    project.rule("all", "layers", source="art", size=[4, 4], sprites=sprites, **keys)


def wrong_images(project, right, wrong):
    paint_many(project, right)
    layers_rule(project, [f"{name}.png" for name in wrong])
    return [f"{name}.png" for name in right]


def wrong_recipes(project, right, wrong):
    layers_rule(project, wrong, recipes=dict.fromkeys(right, {"color": "#ffffff"}))
    return right


def wrong_colors(project, right, wrong):
    layers_rule(project, [{"color": f"p.{name}"} for name in wrong], palettes={"p": dict.fromkeys(right, "#ffffff")})
    return right


@pytest.mark.parametrize("make", [wrong_cells, wrong_folders, wrong_images, wrong_recipes, wrong_colors])
def test_each_of_many_wrong_names_gets_its_right_one(empty, make):
    rng = random.Random(1)
    right = ["".join(rng.choices("abcdefghijklmnopqrstuvwxy", k=10)) for _ in range(MANY)]
    slips = [rng.randrange(10) for _ in right]
    meant = make(empty, right, [name[:at] + "z" + name[at + 1:] for name, at in zip(right, slips)])
    said = empty.report("check", status=1)["diagnostics"]
    assert [one["note"] for one in said if one["severity"] == "error"] == [f'did you mean "{name}"?' for name in meant]

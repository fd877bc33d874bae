"""The schemas accept what the program reads and writes, and reject mistakes."""
import json

import pytest
from PIL import Image

from project import REPOSITORY, schema

SCHEMAS = sorted(path.name.removesuffix(".schema.json") for path in (REPOSITORY / "schemas").glob("*.schema.json"))
SPRITES = {"kind": "sprites", "source": "art_src/props"}
PELTS = {"kind": "pelts", "source": "art_src/cats"}
TEXTURES = {"kind": "textures", "source": "textures", "sizes": {"card": [13, 18]}}
CHARACTERS = {"kind": "characters", "source": "art_src/characters"}


@pytest.mark.parametrize("name", SCHEMAS)
def test_each_schema_is_one(name):
    validator = schema(name)
    validator.check_schema(validator.schema)


@pytest.mark.parametrize("name, pattern", [
    ("rule", "rules/*.json"),
    ("pelt-recipe", "art_src/cats/dicts/pelt_recipes/*.json"),
    ("pelt-palettes", "art_src/cats/dicts/pelt_color_palettes.json"),
    ("cats", "art_src/cats/clan.json"),
    ("manifest", "out/*/manifest.json"),
    ("provenance", "out/*/provenance.json"),
])
def test_the_sample_fits(sample, name, pattern):
    paths = list(sample.root.glob(pattern))
    assert paths
    for path in paths:
        schema(name).validate(json.loads(path.read_text()))


@pytest.mark.parametrize("valid, rule", [
    (True, {**SPRITES, "$schema": "../schemas/rule.schema.json", "format": 1}),
    (True, {**SPRITES, "animations": False, "frame_ms": 80}),
    (True, {**SPRITES, "atlas": {"max_size": 16384, "padding": 0, "trim": False, "compression": "fast"}}),
    (True, {**PELTS, "poses": ["sitting"], "atlas": {"padding": 2}}),
    (True, {**CHARACTERS, "banding": "frame_median"}),
    (True, {**TEXTURES, "duals": True, "dual": ["first", "* second"]}),
    (True, {**TEXTURES, "duals": ["plain+plain"], "definitions": {"level": 3, "twice(a)": "2 * a"}}),
    (False, {"kind": "textures", "source": "textures"}),
    (False, {**TEXTURES, "sizes": {}}),
    (False, {**TEXTURES, "sizes": {"card": [13]}}),
    (False, {**TEXTURES, "sizes": {"card": [13, 0]}}),
    (False, {**TEXTURES, "duals": 2}),
    (False, {**TEXTURES, "definitions": {"two words": 3}}),
    (False, []),
    (False, {"source": "art_src/props"}),
    (False, {"kind": "sprites"}),
    (False, {**SPRITES, "kind": "sprite"}),
    (False, {**SPRITES, "format": 2}),
    (False, {**SPRITES, "sorce": "art_src"}),
    (False, {**SPRITES, "poses": ["sitting"]}),
    (False, {**SPRITES, "frame_ms": 0}),
    (False, {**SPRITES, "atlas": {"pading": 1}}),
    (False, {**SPRITES, "atlas": {"padding": -1}}),
    (False, {**SPRITES, "atlas": {"max_size": 16385}}),
    (False, {**SPRITES, "atlas": {"compression": "tiny"}}),
    (False, {**PELTS, "frame_ms": 80}),
    (False, {**PELTS, "poses": 3}),
    (False, {**CHARACTERS, "stand_in": "green"}),
], ids=json.dumps)
def test_the_rule_schema_agrees_with_the_program(empty, valid, rule):
    assert schema("rule").is_valid(rule) == valid
    (empty.root / "art_src").symlink_to(REPOSITORY / "art_src")
    empty.write("textures/plain.json", '{"color": "#336699"}')
    empty.write("rules/one.json", json.dumps(rule))
    empty.run("check", status=0 if valid else 1)


@pytest.mark.parametrize("valid, texture", [
    (True, {"$schema": "../schemas/texture.schema.json", "color": "#336699"}),
    (True, {"let": {"level": 3, "grey(a)": ["rgb(a,", "a, a)"]}, "color": ["grey(level)"]}),
    (False, {}),
    (False, {"color": 3}),
    (False, {"color": []}),
    (False, {"color": "#336699", "lets": {}}),
    (False, {"color": "#336699", "let": {"f()": "1"}}),
    (False, {"color": "#336699", "let": {"a": True}}),
], ids=json.dumps)
def test_the_texture_schema_agrees_with_the_program(empty, valid, texture):
    assert schema("texture").is_valid(texture) == valid
    empty.write("textures/one.json", json.dumps(texture))
    empty.write("rules/one.json", json.dumps(TEXTURES))
    empty.run("check", status=0 if valid else 1)


def test_a_blank_sprite_needs_no_place(project):
    Image.new("RGBA", (9, 34)).save(project.root / "art_src/props/blank.png")
    project.run("bake")
    manifest = project.manifest("props")
    assert "page" not in manifest["sprites"]["blank"]
    schema("manifest").validate(manifest)


@pytest.mark.parametrize("name, keys, value", [
    ("manifest", ["format"], 2),
    ("manifest", ["animations"], None),
    ("manifest", ["sprites", "walk_1", "page"], None),
    ("manifest", ["sprites", "walk_1", "offset"], [1]),
    ("manifest", ["animations", "walk", 0, "ms"], 0),
    ("manifest", ["files", "page-0.png", "xxh128"], "0f3c"),
    ("provenance", ["manifest"], "0f3c"),
    ("provenance", ["versions", "spritebake"], None),
    ("provenance", ["files", "page-0.png", "bytes"], -1),
    ("report", ["result"], "fine"),
    ("report", ["atlases", "units", "invalidated"], None),
    ("report", ["diagnostics"], [{"message": "nowhere"}]),
])
def test_damaged_output_is_rejected(project, name, keys, value):
    """Sets the member that `keys` lead to, or removes it if `value` is None."""
    report = project.report("bake")
    document = report if name == "report" else json.loads((project.out / "units" / f"{name}.json").read_text())
    assert schema(name).is_valid(document)
    parent = document
    for key in keys[:-1]:
        parent = parent[key]
    if value is None:
        del parent[keys[-1]]
    else:
        parent[keys[-1]] = value
    assert not schema(name).is_valid(document)


@pytest.mark.parametrize("name, document", [
    ("pelt-recipe", {"name": "Plain"}),
    ("pelt-palettes", {"INK": {"base": "black"}}),
    ("cats", [{"name": "Plain", "colour": "INK", "pose": "kitten"}]),
    ("cats", [{"id": "pip", "name": "Plain", "colour": "INK", "pose": "kitten", "scars": 3}]),
    ("cats", [{"id": "pip", "name": "Plain", "colour": "INK", "pose": "kitten", "reverse": "yes"}]),
])
def test_a_mistake_in_a_pelt_file_is_rejected(name, document):
    assert not schema(name).is_valid(document)

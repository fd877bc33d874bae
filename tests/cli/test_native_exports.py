"""The exports godot, love and cpp, as far as no engine is needed. tests/engines/ loads them in the engines."""
import re

import pytest

from project import RED


def export(project, names, formats, **keys):
    for name in names:
        project.paint(f"art/{name}.png", RED)
    project.rule("units", source="art", export=formats, **keys)
    project.run("bake")
    return project.out / "units"


def godot_files(folder):
    """The path of each sprite's resource, by the sprite's name as Godot spells it."""
    root = folder / "godot/sprites"
    return {re.search(r'resource_name = "(.*)"', path.read_text())[1]: str(path.relative_to(root))
            for path in root.rglob("*.tres") if path.is_file()}


def identifiers(folder):
    return re.findall(r"size_t (sprite\w+) =", (folder / "atlas.hpp").read_text())


@pytest.mark.parametrize("command", ["check", "bake"])
@pytest.mark.parametrize("engine, atlas, fault, remedy", [
    ("godot", {"rotate": True}, "cannot draw rotated sprites", 'set "rotate" to false'),
    ("love", {"image": "webp"}, "cannot load WebP pages", 'set "image" to "png"'),
])
def test_an_option_that_the_engine_cannot_honour_is_an_error(project, command, engine, atlas, fault, remedy):
    project.rule("units", source="art_src/units", atlas=atlas, export=[engine])
    errors = project.run(command, status=1).stderr
    assert re.search(rf"rules/units.json:1:\d+: error: .*{fault}", errors) and remedy in errors
    assert not (project.out / "units/manifest.json").exists()


def test_godot_refuses_to_repeat_a_frame_without_end(project):
    project.rule("units", source="art_src/units", export=["godot"], settings=[{"match": "walk_2", "frame_ms": 999999}])
    errors = project.run("bake", status=1).stderr
    assert '"walk" would need 1,000,199 frames of 1 ms; the limit is 100,000 frames' in errors


def test_odd_names_give_files_that_every_system_can_hold(empty):
    names = ["orcs/grunt-1", "two words", "Hero", "hero", "a:b", "a?b", "a_b", "aux", "COM1/x", "x", "x.tres/y",
             "dot./z", " edge ", "é", "É", "猫" * 80, "n" * 250, "n" * 249]
    files = godot_files(export(empty, names, ["godot"]))
    assert set(files) == set(names)
    assert len({path.casefold() for path in files.values()}) == len(names)
    assert {name for name in names if files[name] == f"{name}.tres"} == {"orcs/grunt-1", "two words", "a_b", "x"}
    for part in (part for path in files.values() for part in path.split("/")):
        assert len(part.encode()) < 200
        assert not re.search(r'[<>:"\\|?*]|^[ .]|[ .]$|^(aux|com1)(\.|$)', part, re.I)
    empty.run("verify", "--files", "--strict")


def test_a_new_name_never_takes_over_a_file_or_an_identifier(empty):
    folder = export(empty, ["a-b", "hero", "why?", "class"], ["godot", "cpp"])
    before = godot_files(folder)
    assert identifiers(folder) == ["sprite_a_b", "sprite_class", "sprite_hero", "sprite_why"]

    export(empty, ["a_b", "Hero", "why!", "?", "__"], ["godot", "cpp"])
    after = godot_files(folder)
    assert after["why?"] == before["why?"] and before["hero"] not in after.values()
    found = identifiers(folder)
    assert len(set(found)) == 9 and not {"sprite_a_b", "sprite_why"} & set(found)
    assert all(re.fullmatch(r"sprite(_[A-Za-z0-9]+)+", identifier) for identifier in found)


def test_the_files_go_with_the_export(empty):
    folder = export(empty, ["deep/walk_1", "deep/walk_2"], ["godot", "love", "cpp"])
    assert set(empty.manifest("units")["files"]) == {
        "page-0.png", "atlas.lua", "atlas.hpp", "godot/animations.tres",
        "godot/sprites/deep/walk_1.tres", "godot/sprites/deep/walk_2.tres"}
    export(empty, [], [])
    assert {path.name for path in folder.iterdir()} == {"page-0.png", "manifest.json", "provenance.json"}

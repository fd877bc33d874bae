"""Starting a project, and writing a rule for art that is there."""
import json
import re
import shutil

import jsonschema
import pytest

from project import GOLD, RED, REPOSITORY, contents

KINDS = ["sprites", "layers", "pelts", "hats", "textures", "characters"]


def valid_json(path):
    """The file's value, checked against the schema that it names, as an editor would."""
    value = json.loads(path.read_text())
    place = (path.parent / value["$schema"]).resolve()
    document = json.loads(place.read_text())
    jsonschema.Draft202012Validator(document, resolver=jsonschema.RefResolver(place.as_uri(), document)).validate(value)
    return value


@pytest.mark.parametrize("kind", KINDS)
def test_a_project_of_each_kind_bakes_and_renders(empty, kind):
    said = empty.run("init", "--kind", kind).stdout
    assert valid_json(empty.root / f"rules/{kind}.json")["kind"] == kind
    empty.run("check", "--strict")
    assert empty.report("bake", "--strict")["atlases"][kind]["sprites"] > 0
    empty.run(*re.search(r"`spritebake (render [^`]*)`", said).group(1).split())
    assert (empty.root / "look.png").exists()


def test_a_starter_joins_a_project_under_any_name(project):
    project.run("init", "--kind", "textures", "--name", "ground")
    assert "color" in valid_json(project.root / "art_src/ground/water.json")
    assert set(project.report("bake")["atlases"]) == {"ground", "props", "units"}


@pytest.mark.parametrize("folder, kind", [
    ("props", "sprites"), ("cats", "pelts"), ("hats/Hats", "hats"), ("characters", "characters")])
def test_the_kind_of_a_folder_is_recognised(empty, folder, kind):
    shutil.copytree(REPOSITORY / "art_src" / folder, empty.root / "my art")
    before = contents(empty.root / "my art")
    empty.run("init", "my art/")
    rule = valid_json(empty.root / "rules/my art.json")
    assert (rule["kind"], rule["source"]) == (kind, "my art")
    empty.run("check")
    assert contents(empty.root / "my art") == before


def test_formulas_are_textures_and_other_json_is_not(empty):
    empty.write("ground/mud.json", '{"color": "brown"}')
    empty.write("ground/definitions.json", '{"brown": "#604020"}')
    empty.write("data/levels.json", "[1, 2]")
    empty.run("init", "ground")
    empty.run("init", "data")
    empty.run("bake")
    assert list(empty.manifest("ground")["sprites"]) == ["mud/tile"]
    assert valid_json(empty.root / "rules/data.json")["kind"] == "sprites"


def test_tiles_of_a_static_hats_size_are_sprites_unless_told(empty):
    empty.paint("tiles/a.png", RED, (32, 32))
    for name, kind in [("sprites", []), ("hats", ["--kind", "hats"]), ("layers", ["--kind", "layers"])]:
        empty.run("init", "tiles", "--name", name, *kind)
        assert valid_json(empty.root / f"rules/{name}.json")["kind"] == name
    empty.run("bake")
    assert empty.colors("layers", "a") == {RED}


@pytest.mark.parametrize("root, folder, source", [
    ("new", "art", "../art"), (".", "./art/../art", "art"), ("art", "art", "."), (".", "link", "link")])
def test_the_folder_is_named_from_the_project(empty, root, folder, source):
    empty.paint("art/gem.png", GOLD)
    (empty.root / "link").symlink_to("art")
    empty.run("-C", root, "init", folder, "--name", "a")
    assert valid_json(empty.root / root / "rules/a.json")["source"] == source
    assert empty.report("-C", root, "bake")["atlases"]["a"]["sprites"] == 1


@pytest.mark.parametrize("arguments, status, hint", [
    (["art_src/props"], 1, "--name"),
    (["--kind", "hat"], 2, 'did you mean "hats"'),
    (["hats"], 2, "--kind hats"),
    (["--name", "../up"], 2, "cannot name a rule"),
    (["art_src/props/box.png"], 2, "no folder"),
    (["--schemas", "--kind", "hats"], 2, "--schemas"),
])
def test_a_refusal_writes_nothing(project, arguments, status, hint):
    before = contents(project.root)
    assert hint in project.run("init", *arguments, status=status).stderr
    assert contents(project.root) == before


def test_schemas_are_replaced_only_on_request(empty):
    older = '{"title": "A spritebake rule: rules/NAME.json"}'
    empty.write("rules/schemas/rule.schema.json", older)
    empty.run("init")
    assert (empty.root / "rules/schemas/rule.schema.json").read_text() == older
    empty.run("init", "--schemas")
    assert contents(empty.root / "rules/schemas") == contents(REPOSITORY / "schemas")


def test_a_gitignore_that_lacks_our_folders_is_kept_and_reported(empty):
    text = "\ufeffout/\r\n*.o\r\n"
    empty.write(".gitignore", text)
    assert "does not list /.spritebake/, /preview/\n" in empty.run("init").stderr
    assert (empty.root / ".gitignore").read_bytes() == text.encode()
    empty.write(".gitignore", text + ".spritebake\r\n/preview/*\r\n")
    assert empty.run("init", "--kind", "hats").stderr == ""

"""Files of every released format still open. The fixtures are frozen: add a folder for a new format, never edit one."""
import json
import shutil

import pytest

from project import REPOSITORY, schema

FIXTURES = sorted((REPOSITORY / "tests/fixtures").glob("format-*"))


@pytest.fixture(params=FIXTURES, ids=lambda path: path.name)
def frozen(empty, request):
    shutil.copytree(request.param, empty.root, dirs_exist_ok=True)
    return empty


def test_its_rule_and_lock_give_the_same_sprites_in_the_same_places(frozen):
    frozen.run("bake", "--strict")
    tiles = json.loads(frozen.run("diff", "baked", "out", "--json", status=None).stdout)["atlases"]["tiles"]
    assert [tiles[key] for key in ["added", "removed", "repainted", "moved", "animations"]] == [[]] * 5


def test_its_output_verifies_and_can_be_baked_over(frozen):
    frozen.run("verify", "--files", "--strict", "--out", "baked")
    (frozen.root / "art_src/tiles/water_2.png").unlink()
    frozen.run("bake", "--out", "baked")
    frozen.run("verify", "--strict", "--out", "baked")


def test_its_lock_fits_the_schema(frozen):
    schema("lock").validate(json.loads((frozen.root / "rules/tiles.lock").read_text()))


@pytest.mark.parametrize("file, command", [
    ("rules/tiles.json", ["bake"]),
    ("rules/tiles.lock", ["bake"]),
    ("baked/tiles/manifest.json", ["verify", "--files", "--out", "baked"]),
    ("baked/tiles/provenance.json", ["verify", "--files", "--out", "baked"]),
])
def test_a_newer_format_is_named_as_such(frozen, file, command):
    frozen.write(file, json.dumps(json.loads((frozen.root / file).read_text()) | {"format": 99}))
    assert "format 99, from a newer spritebake" in frozen.run(*command, status=1).stderr

"""The keys that adjust a description serve every kind."""
import json
import shutil

import pytest

from project import REPOSITORY


@pytest.mark.parametrize("atlas", ["slimes", "cats", "hats", "textures", "characters"])
def test_settings_and_variants(empty, sample, atlas):
    shutil.copytree(REPOSITORY / "art_src", empty.root / "art_src")
    rule = json.loads((REPOSITORY / f"rules/{atlas}.json").read_text())
    rule |= {"settings": [{"match": "*", "pivot": [0.5, 1]}], "variants": {"red": {"tint": "#ff0000"}}}
    empty.write(f"rules/{atlas}.json", json.dumps(rule))
    empty.run("bake", "--strict")

    before, after = sample.manifest(atlas), empty.manifest(atlas)
    for table in ["sprites", "animations"]:
        assert set(after[table]) == {name + ending for name in before[table] for ending in ["", "@red"]}
    assert all(sprite["pivot"] == [0.5, 1] for sprite in after["sprites"].values())
    name = next(iter(before["sprites"]))
    assert {color[1:3] for color in empty.colors(atlas, name + "@red")} == {(0, 0)}

    empty.write(f"rules/{atlas}.json", json.dumps(rule | {"exclude": "/" + name, "rename": {"{all}": "new/{all}"}}))
    empty.run("bake", "--strict")
    assert set(empty.manifest(atlas)["sprites"]) == {
        "new/" + old for old in after["sprites"] if old.split("@")[0] != name}

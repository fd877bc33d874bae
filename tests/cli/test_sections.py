"""A kind's section of the manifest stays true under `rename`, `rename_animations`, `exclude` and `scales`."""
import json
import shutil

import pytest
from PIL import Image

from project import RED, REPOSITORY, schema

KINDS = {"slimes": "layers", "hats": "hats", "textures": "textures", "characters": "characters"}


def bake(project, atlas, /, **keys):
    """The manifest of one of the sample's rules, with more keys."""
    shutil.copytree(REPOSITORY / "art_src", project.root / "art_src", dirs_exist_ok=True)
    rule = json.loads((REPOSITORY / f"rules/{atlas}.json").read_text())
    if atlas == "textures":
        rule["sizes"] = {"card": [13, 18], "battlefield": [32, 9]}
    project.write(f"rules/{atlas}.json", json.dumps(rule | keys))
    project.run("bake", "--strict")
    manifest = project.manifest(atlas)
    schema("manifest").validate(manifest)
    return manifest


@pytest.mark.parametrize("atlas", KINDS)
def test_renamed_leads_from_each_old_name_to_the_new(empty, atlas):
    before = bake(empty, atlas)
    keys = {"rename": {"{all}": "s/{all}"}}
    if before["animations"]:
        keys["rename_animations"] = {"{all}": "a/{all}"}
    section = bake(empty, atlas, **keys)[KINDS[atlas]]
    assert section.pop("renamed") == {"sprites": {name: "s/" + name for name in before["sprites"]},
                                      "animations": {name: "a/" + name for name in before["animations"]}}
    assert section == before[KINDS[atlas]]


def test_an_excluded_name_that_another_takes_is_null(empty):
    section = bake(empty, "textures", exclude="/fire/card", rename={"water/card": "fire/card"})["textures"]
    assert section["renamed"]["sprites"] == {"fire/card": None, "water/card": "fire/card"}


def test_composing_a_name_is_no_renaming(empty):
    empty.paint("art_src/hats/e\u0301.png", RED, (32, 32))
    empty.rule("hats", "hats", source="art_src/hats")
    empty.run("bake")
    section = empty.manifest("hats")["hats"]
    assert list(section["hats"]) == ["\u00e9"] and "renamed" not in section


def test_excluded_hats_and_teams_are_left_out(empty, sample):
    before = sample.manifest("hats")["hats"]
    after = bake(empty, "hats", exclude=["/wizard", "/*/red", "/bobble/blue"])["hats"]
    assert set(after["hats"]) == set(before["hats"]) - {"wizard"}
    assert set(after["teams"]) == set(before["teams"]) - {"red"}
    assert after["hats"]["bobble"]["teams"] == before["hats"]["bobble"]["teams"][2:]


def test_excluded_types_and_sizes_are_left_out(empty, sample):
    section = bake(empty, "textures", exclude=["/fire/*", "/*/battlefield"])["textures"]
    assert section["sizes"] == {"card": [13, 18]}
    assert section["types"] == [name for name in sample.manifest("textures")["textures"]["types"] if name != "fire"]


def test_texture_sizes_are_those_of_the_sprites_at_each_scale(empty):
    bake(empty, "textures", atlas={"scales": [2, 0.5]})
    for folder, card in [("textures", [26, 36]), ("textures/0.5x", [7, 9])]:
        manifest = empty.manifest(folder)
        assert manifest["textures"]["sizes"]["card"] == manifest["sprites"]["fire/card"]["size"] == card


def test_excluded_values_and_names_of_layers_are_left_out(empty):
    empty.paint("art_src/dots/dot.png", RED)
    empty.rule("dots", "layers", source="art_src/dots", axes={"n": ["x", "y", "z"], "unused": ["u"]},
               sprites={f"{name}/{{n}}": {"image": "dot.png"} for name in "abc"}, exclude=["/*/y", "/b/*", "/a/z"])
    empty.run("bake")
    assert empty.manifest("dots")["layers"] == {
        "axes": [{"name": "n", "values": ["x", "z"]}, {"name": "unused", "values": ["u"]}], "names": ["a/{n}", "c/{n}"]}


@pytest.mark.parametrize("form, folders", [({}, [""]), ({"moves": ["walk"]}, ["stand/", "walk/"])])
def test_excluded_looks_bodies_and_items_are_left_out(empty, form, folders):
    gone = ["/porter/**", "/smith/**", "/scout/**/hat_wizard*.png", "/scout/**/hat_cap*.png"]
    section = bake(empty, "characters", crowd=0, exclude=gone, **form)["characters"]
    assert list(section["looks"]) == ["witch"] and list(section["bodies"]) == ["scout"]
    assert set(section["items"]) == set(section["bodies"]["scout"]["items"])
    assert all(item["bodies"] == ["scout"] for item in section["items"].values())
    # The witch still wears her hat.
    assert "hat_cap" not in section["items"] and "hat_wizard" in section["items"]
    assert section["excluded_sheets"] == [
        f"scout/{folder}{sheet}.png" for folder in folders for sheet in ["hat_wizard", "hat_wizard_shade"]]


def test_an_excluded_portrait_or_npc_is_left_out(empty):
    for name in ["ann", "bob"]:
        shutil.copytree(REPOSITORY / "art_src/characters/scout", empty.root / "art_src/npcs" / name)
        empty.paint(f"art_src/npcs/{name}/portrait.png", RED)
    empty.rule("npcs", "characters", source="art_src/npcs", npcs=["ann", "bob"],
               exclude=["/ann/portrait.png", "/bob/*"])
    empty.run("bake")
    npcs = empty.manifest("npcs")["characters"]["npcs"]
    assert list(npcs) == ["ann"] and not npcs["ann"]["portrait"]


def test_each_scale_finds_the_sheets_and_knows_both_cells(empty):
    bake(empty, "characters", crowd=0, atlas={"scales": [2, 1, 0.5]})
    for folder in ["characters", "characters/1x", "characters/0.5x"]:
        manifest = empty.manifest(folder)
        section = manifest["characters"]
        body = section["bodies"]["scout"]
        with Image.open(empty.out / folder / section.get("sheets_folder", ".") / "scout/body.png") as sheet:
            assert sheet.width == body["columns"] * body["cell"]
        assert manifest["sprites"]["witch/south/0"]["size"] == [body.get("sprite_cell", body["cell"])] * 2
        assert "excluded_sheets" not in section

"""Unity's .meta files and Godot's .import files, which those engines go on to rewrite."""
import json
import re
import shutil

import numpy as np
import pytest
import yaml

from project import BLUE, GOLD, GREEN, RED, contents, noise, schema


def bake(project, export, *flags, status=0, **keys):
    project.rule("a", source="art", export=[export] if export else [], **keys)
    said = project.run("bake", *flags, status=status).stderr
    if status == 0:
        project.run("verify", "--strict")
        project.run("verify", "--files", "--strict")
        schema("provenance").validate(json.loads((project.out / "a/provenance.json").read_text()))
    return said


def sidecars(project, ending):
    return sorted((project.out / "a").glob(f"*.{ending}"))


def read(meta):
    return yaml.load(meta.read_text(), yaml.BaseLoader)


def names_in(meta):
    return [sprite["name"] for sprite in read(meta)["TextureImporter"]["spriteSheet"]["sprites"]]


def save_in_unity(meta):
    """Unity spells numbers in its own way, and adds settings. Here people have changed some."""
    text = re.sub(r"guid: \w+", "guid: " + "5" * 32, meta.read_text()).replace("0.5000000", "0.5")
    text = text.replace("textureCompression: 0", "textureCompression: 2")
    text = text.replace("spriteID:", "physicsShape:\n      - - {x: 1, y: 2}\n        - {x: 3, y: 4}\n      spriteID:")
    meta.write_bytes((text + "  userData: \n  assetBundleName: level1\n").replace("\n", "\r\n").encode())


def unity_sprites(meta):
    blocks = re.findall(r"name: (.*)\n((?:      .*\n)+)", meta)
    return {name: dict(re.findall(r"(\w+): (.*)", fields)) for name, fields in blocks}


def test_unity_counts_from_the_bottom_and_its_ids_survive_a_repack(empty):
    empty.save("art/shape.png", np.pad(noise((8, 6), 1), [(2, 4), (1, 4), (0, 0)]))
    empty.paint("art/panel.png", RED, (5, 7))
    settings = [{"match": "shape", "pivot": [0, 0.25]}, {"match": "panel", "borders": [1, 2, 0, 3]}]
    bake(empty, "unity", settings=settings)
    meta, manifest = (empty.out / "a/page-0.png.meta").read_text(), empty.manifest("a")
    sprites = unity_sprites(meta)
    assert set(sprites) == set(manifest["sprites"])
    assert int(sprites["shape"]["y"]) == manifest["pages"][0]["h"] - manifest["sprites"]["shape"]["y"] - 6
    assert sprites["shape"]["pivot"] == "{x: -0.1250000, y: 0.8333333}"
    assert sprites["panel"]["border"] == "{x: 1, y: 3, z: 0, w: 2}"
    empty.paint("art/aardvark.png", BLUE, (30, 30))
    bake(empty, "unity", settings=settings)
    again = (empty.out / "a/page-0.png.meta").read_text()
    assert again.splitlines()[1] == meta.splitlines()[1]
    assert any(empty.manifest("a")["sprites"][name] != sprite for name, sprite in manifest["sprites"].items())
    assert all(unity_sprites(again)[name]["internalID"] == fields["internalID"] for name, fields in sprites.items())


@pytest.mark.parametrize("page_name", ["page-{page}", "{hash}"])
def test_what_was_set_in_unity_stays(empty, page_name):
    empty.paint("art/gem.png", RED)
    bake(empty, "unity", atlas={"page_name": page_name})
    save_in_unity(*sidecars(empty, "meta"))
    for name in ["a.meta", "a/manifest.json.meta"]:
        empty.write(f"out/{name}", "fileFormatVersion: 2\n")
    saved = contents(empty.out)
    bake(empty, "unity", atlas={"page_name": page_name})
    assert contents(empty.out) == saved

    shutil.rmtree(empty.cache)
    empty.paint("art/coin.png", GOLD, (20, 20))
    bake(empty, {"format": "unity", "filter": "nearest"}, atlas={"page_name": page_name})
    [meta] = sidecars(empty, "png.meta")
    importer = read(meta)["TextureImporter"]
    coin, gem = importer["spriteSheet"]["sprites"]
    assert (read(meta)["guid"], importer["assetBundleName"]) == ("5" * 32, "level1")
    assert importer["platformSettings"][0]["textureCompression"] == "2"
    assert importer["textureSettings"]["filterMode"] == "0"
    assert importer["spriteSheet"]["nameFileIdTable"] == {"coin": coin["internalID"], "gem": gem["internalID"]}
    assert len(gem["physicsShape"][0]) == 2 and int(gem["rect"]["x"]) == empty.manifest("a")["sprites"]["gem"]["x"]


def test_verify_compares_the_keys_that_the_rule_decides(empty):
    empty.paint("art/gem.png", RED)
    bake(empty, "unity")
    [meta] = sidecars(empty, "meta")
    good = meta.read_text()
    meta.write_text(good.replace("width: 8", "width: 7"))
    assert "page-0.png.meta differs" in empty.run("verify", status=1).stdout
    bake(empty, "unity")
    assert meta.read_text() == good
    meta.write_text("notes")
    assert "page-0.png.meta: error: this file is in the way" in bake(empty, "unity", status=1)
    assert meta.read_text() == "notes"


def test_settings_that_unity_made_keep_their_guid_and_their_sprites_ids(empty):
    empty.paint("art/gem.png", RED, (2100, 4))
    bake(empty, None, atlas={"max_size": 4096})
    empty.write("out/a/page-0.png.meta", f"fileFormatVersion: 2\nguid: {'7' * 32}\nTextureImporter:\n"
                "  maxTextureSize: 2048\n  textureType: 0\n  spriteSheet:\n    sprites:\n"
                "    - name: gem\n      internalID: 21300000\n    - name: old\n      internalID: 21300002\n")
    bake(empty, "unity", atlas={"max_size": 4096})
    meta = read(*sidecars(empty, "meta"))
    importer = meta["TextureImporter"]
    assert (meta["guid"], importer["textureType"], importer["maxTextureSize"]) == ("7" * 32, "8", "4096")
    assert importer["spriteSheet"]["nameFileIdTable"] == {"gem": "21300000"}
    assert importer["spriteSheet"]["sprites"][0]["rect"]["width"] == "2100"


def test_guids_follow_pinned_pages_and_are_never_shared(empty):
    for name, color in zip("abc", [RED, GREEN, BLUE]):
        empty.paint(f"art/{name}.png", color)
    bake(empty, "unity", atlas={"max_size": 8})
    empty.run("pin", "a")
    first, *rest = sidecars(empty, "meta")
    guids = [read(meta)["guid"] for meta in [first, *rest]]
    (empty.root / f"art/{names_in(first)[0]}.png").unlink()
    shutil.rmtree(empty.out)
    bake(empty, "unity", atlas={"max_size": 8})
    assert [read(meta)["guid"] for meta in rest] == guids[1:]

    rest[0].write_text(rest[0].read_text().replace(guids[1], guids[0]))
    (empty.root / "rules/a.lock").unlink()
    empty.paint("art/d.png", GOLD)
    bake(empty, "unity", atlas={"max_size": 8})
    assert len({read(meta)["guid"] for meta in sidecars(empty, "meta")}) == 3


def test_two_packs_of_folders_of_one_name_have_guids_of_their_own(empty):
    for folder in ["ui", "foes"]:
        empty.paint(f"{folder}/sprites/gem.png", RED)
        empty.run("pack", f"{folder}/sprites", "-o", f"out/{folder}", "--export", "unity")
    assert len({read(meta)["guid"] for meta in empty.out.glob("*/*.meta")}) == 2


def test_a_sprite_keeps_its_size_in_the_world_and_any_name(empty):
    name = "a\u0090\u2028\uffff: '#"
    empty.paint(f"art/{name}.png", RED)
    bake(empty, {"format": "unity", "pixels_per_unit": 16}, atlas={"scales": [1, 0.5]})
    assert names_in(*sidecars(empty, "meta")) == [name]
    assert read(empty.out / "a/0.5x/page-0.png.meta")["TextureImporter"]["spritePixelsToUnits"] == "8"


def test_equal_pages_with_hashed_names_share_their_settings(empty):
    for folder in "ab":
        empty.paint(f"art/{folder}/gem.png", RED)
    bake(empty, "unity", atlas={"separate": True, "page_name": "{hash}"})
    assert names_in(*sidecars(empty, "meta")) == ["a/gem", "b/gem"]
    bake(empty, "godot4", atlas={"separate": True, "page_name": "{hash}", "premultiply": True})
    assert (len(sidecars(empty, "import")), sidecars(empty, "meta")) == (1, [])


def test_godots_settings_come_and_go_with_their_page_and_are_never_replaced(empty):
    atlas = {"premultiply": True, "page_name": "{hash}"}
    for color in [RED, BLUE]:
        empty.paint("art/gem.png", color)
        shutil.rmtree(empty.cache, ignore_errors=True)
        bake(empty, "godot4", atlas=atlas)
        [settings] = sidecars(empty, "import")
        assert settings.name not in empty.manifest("a")["files"]
        settings.write_text(saved := settings.read_text() + 'uid="uid://abc"\n')
        assert bake(empty, "godot4", atlas=atlas) == "" and settings.read_text() == saved
    settings.write_text(saved.replace("border=false", "border=true"))
    assert "Fix Alpha Border" in bake(empty, "godot4", "--strict", status=1, atlas=atlas)
    settings.unlink()
    bake(empty, "godot4", atlas=atlas)
    assert "process/fix_alpha_border=false" in settings.read_text()
    empty.run("clean")
    assert contents(empty.out) == {}


def test_godot_is_left_to_mend_the_fringe_of_straight_alpha(empty):
    empty.paint("art/gem.png", RED)
    bake(empty, "godot4", atlas={"premultiply": True})
    bake(empty, "godot4", maps={"normal": {"suffix": "_n"}})
    assert [path.name for path in sidecars(empty, "import")] == ["page-0.normal.png.import"]
    empty.write("out/a/page-0.png.import", "Godot's own")
    bake(empty, "godot4")
    assert [path.read_text() for path in sidecars(empty, "import")] == ["Godot's own"]
    empty.write("out/a/page-0.png.import", "process/fix_alpha_border=false")
    assert empty.report("verify", "--files", "--strict", status=1)["atlases"]["a"]["unlisted"] == ["page-0.png.import"]

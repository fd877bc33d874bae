"""`init` from the files of free-tex-packer and gdx-texture-packer-gui, and from files that only look like settings."""
import json

import pytest

from project import RED, noise, schema


def switch(project, *arguments):
    said = project.run("init", *arguments).stderr
    for rule in (project.root / "rules").glob("*.json"):
        schema("rule").validate(json.loads(rule.read_text()))
    project.run("bake", "--strict")
    return said


@pytest.mark.parametrize("home", ["/Users/ada/game/", "C:\\Users\\ada\\game\\"])
@pytest.mark.parametrize("options, names", [
    ({}, {"grass/tuft.png", "grass/tall/reed.png", "sun.png"}),
    ({"prependFolderName": False, "removeFileExtension": True}, {"tuft", "reed", "sun"})])
def test_an_ftpp_file_finds_the_art_of_another_machine(empty, home, options, names):
    for number, name in enumerate(["grass/tuft", "grass/tall/reed", "sun"]):
        empty.save(f"assets/images/{name}.png", noise((4, 4), number))
    empty.write("assets/sheets/g.ftpp", json.dumps({
        "folders": [home + "assets/images/grass"],
        "images": [{"name": "sun.png", "path": home + "assets/images/sun.png"}],
        "packOptions": {"textureName": "field", "exporter": "JSON (hash)", "padding": "2", "fixedSize": True,
                        "width": 64, "height": 32, "tinify": True, "tinifyKey": "SECRET", **options}}))
    said = switch(empty, "assets/sheets/g.ftpp")
    assert '"colors": 256' in (empty.root / "rules/g.json").read_text() and "SECRET" not in said
    sheet = json.loads((empty.out / "g/field.json").read_text())
    assert set(sheet["frames"]) == names
    assert (sheet["meta"]["image"], sheet["meta"]["size"]) == ("field.png", {"w": 64, "h": 32})


PROJECT = """name=world\r
filename=\r
mof=true\r
scaleFactors=[{suffix:"-sd",factor:1,resampling:nearest},{suffix:"-hd",factor:2,resampling:nearest}]\r
inputFiles=[{path:world,type:Input,dirFilePrefix:w,recursive:true,flattenPaths:true},{path:world/old.png,type:Ignore}]\r
\r
---\r
name=ui\r
filename=skin.pack\r
novel=3\r
inputFiles=[{path:ui,type:Input,dirFilePrefix:null,recursive:false},%s]\r
-PROJ-\r
version=4.8.2\r
fileTypeData={encoding:RGBA4444}\r
""" % "{path:box.png,type:Input,regionName:panel,ninepatch:{splits:[1,2,3,4]}}"


def test_a_tpproj_file_gives_a_rule_for_each_atlas(empty):
    for name in "world/rock", "world/old", "world/trees/oak", "ui/ok", "ui/drafts/no", "box":
        empty.paint(f"raw/{name}.png", RED)
    empty.write("raw/all.tpproj", PROJECT)
    assert 'all.tpproj:10:1: warning: "novel"' in switch(empty, "raw/all.tpproj")
    assert set(empty.manifest("world")["sprites"]) == {"wrock", "woak"}
    assert {"world-sd.atlas", "world-hd.atlas"} <= empty.manifest("world")["files"].keys()
    assert {name: sprite.get("borders") for name, sprite in empty.manifest("ui")["sprites"].items()} == {
        "ok": None, "panel": [1, 3, 2, 4]}
    assert "format: RGBA4444" in (empty.out / "ui/skin.pack").read_text()


def test_libgdxs_settings_may_have_any_name(empty):
    empty.paint("raw/a.png", RED)
    empty.write("raw/atlas.json", '{minWidth: 64, scale: [0.5], scaleSuffix: ["_lq"]}')
    switch(empty, "raw/atlas.json", "--from", "libgdx", "--name", "a")
    assert "size: 64, 16" in (empty.out / "a/a_lq.atlas").read_text()


@pytest.mark.parametrize("name, content, words", [
    ("old.tps", b"\0\0\0\x12\0T\0P\x01", "binary .tps file"),
    ("hero.atlas", b'images {\n  image: "/a.png"\n}\n', "Defold"),
    ("ui.atlas", b"ui.png\nsize: 8, 8\n", "libGDX's packer or Spine wrote"),
    ("cut.tpproj", b"name=a\ninputFiles=[{path:", "cut.tpproj:2"),
    ("empty.ftpp", b"{}", "packOptions")])
def test_a_file_that_cannot_be_read_is_named_for_what_it_is(empty, name, content, words):
    empty.write(name, content)
    assert words in empty.run("init", name, status=1).stderr
    assert not (empty.root / "rules").exists()


def test_an_ftpp_file_of_several_sheets_needs_no_texture_name(empty):
    empty.save("art/sun.png", noise((4, 4), 1))
    empty.save("texture-1.png", noise((4, 4), 2))
    empty.write("g.ftpp", json.dumps({"folders": ["art"], "images": [], "packOptions": {"exporter": "Phaser 3"}}))
    assert "one file lists all pages" in switch(empty, "g.ftpp")

"""`init` from libGDX's pack.json and from TexturePacker's .tps."""
import json
import random

import numpy as np
import pytest

from project import BLUE, GREEN, RED, noise, schema

SHAPE = np.pad(noise((4, 4), 1), [(3, 3), (3, 3), (0, 0)])


def switch(project, *arguments):
    """Returns what `init` said, the rule and the manifest."""
    said = project.run("init", *arguments, "--name", "a").stderr
    rule = json.loads((project.root / "rules/a.json").read_text())
    schema("rule").validate(rule)
    project.run("bake", "--strict")
    return said, rule, project.manifest("a")


@pytest.fixture
def raw(empty):
    for folder in ["", "ui/", "ui/icons/", "old/"]:
        empty.save(f"raw/{folder}shape{len(folder)}.png", SHAPE)
    return empty


def test_libgdx_defaults_give_each_folder_its_own_untrimmed_pages(raw):
    said, _, manifest = switch(raw, "raw", "--from", "libgdx")
    assert not said and len({sprite["page"] for sprite in manifest["sprites"].values()}) == 4
    assert all((sprite["x"], sprite["w"]) == (2, 10) for sprite in manifest["sprites"].values())
    assert {(page["w"], page["h"]) for page in manifest["pages"]} == {(16, 16)}
    raw.run("pin", "a")
    raw.paint("raw/new/box.png", RED)
    raw.run("bake")
    assert raw.manifest("a")["sprites"].items() > manifest["sprites"].items()
    assert raw.manifest("a")["sprites"]["new/box"]["page"] == 4


def test_a_subfolders_file_overrides_its_parents(raw):
    raw.write("raw/pack.json", '\ufeff{ // ours\r\n pot: false\r\n "filterMin": Linear, /* and */ scale: [1],}')
    raw.write("raw/ui/pack.json", "{combineSubdirectories: true, stripWhitespaceX: true, stripWhitespaceY: true\n"
                                  "duplicatePadding: true\nwrapX: Repeat}")
    raw.write("raw/old/pack.json", "{ignore: true}")
    said, rule, manifest = switch(raw, "raw")
    sprites = manifest["sprites"]
    assert {name: (sprite["page"], sprite["w"]) for name, sprite in sprites.items()} == {
        "shape0": (0, 10), "ui/shape3": (1, 4), "ui/icons/shape9": (1, 4)}
    assert rule["export"][0]["folders"] == {"ui/": {"filter": ["Linear", "Nearest"], "wrap": "x",
                                                    "pixel_format": "RGBA8888"}}
    assert 'raw/ui/pack.json:2:1: warning: "duplicatePadding" is "true", which is not carried over' in said


def test_no_setting_of_libgdx_is_dropped_in_silence(raw):
    raw.write("raw/pack.json", "{flattenPaths: true, grid: true, fast: true, outputFormat: jpg, novel: 3,"
                               "stripWhitespaceX: true, atlasExtension: .txt}")
    said, _, manifest = switch(raw, "raw")
    assert all(f'warning: "{key}"' in said for key in ["grid", "outputFormat", "novel", "stripWhitespaceX"])
    assert "left out: fast" in said
    assert set(manifest["sprites"]) == {"shape0", "shape3", "shape9", "shape4"} and "a.txt" in manifest["files"]


@pytest.mark.parametrize("text, words", [
    ("{\n paddingX 2\n}", "3:1: error"), ("{pot: maybe}", "true or false"), ("{pot: true", "ends too soon"),
    ("{filterMin: Blurry}", "one of Nearest"), ("{pot: true}".encode("utf-16"), "not UTF-8")], ids=range(5))
def test_a_mistake_in_pack_json_is_named_and_nothing_is_written(raw, text, words):
    raw.write("raw/pack.json", text)
    assert words in raw.run("init", "raw", status=1).stderr
    assert not (raw.root / "rules").exists()


def xml(value):
    if isinstance(value, bool):
        return f"<{str(value).lower()}/>"
    if isinstance(value, dict):
        return "<struct>" + "".join(f"<key>{key}</key>{xml(item)}\n" for key, item in value.items()) + "</struct>"
    if isinstance(value, list):
        return f"<array>{''.join(map(xml, value))}</array>"
    return f"<string>{value}</string>"


def tps(**settings):
    usual = {"dataFormat": "json", "dataFileNames": {"data": {"name": "../game/sheet.json"}}, "fileList": ["../raw/ui"]}
    return "<data>" + xml(usual | settings).replace("<struct>", '<struct type="Settings">', 1) + "</data>"


def test_a_tps_file_gives_the_same_names_files_and_pivots(raw):
    raw.paint("raw/ui/panel.png", BLUE, (10, 8))
    raw.paint("raw/ui/unused.png", GREEN)
    raw.write("tools/ui.tps", tps(
        fileList=["../raw/ui", "../raw/shape0.png"], ignoreFileList=["../raw/ui/unused.png"], allowRotation=True,
        globalSpriteSettings={"trimMode": "Trim", "trimMargin": 1, "writePivotPoints": True, "heuristicMask": True},
        individualSpriteSettings={"../raw/ui/panel.png": {"pivotPoint": "0,1", "scale9Enabled": True,
                                                          "scale9Borders": "1,2,6,3", "scale9Paddings": "1,2,6,3"}}))
    said, rule, manifest = switch(raw, "tools/ui.tps")
    sheet = json.loads((raw.out / "a/sheet.json").read_text())
    assert set(sheet["frames"]) == {"shape0.png", "shape3.png", "icons/shape9.png", "panel.png"}
    assert sheet["meta"]["image"] == "sheet.png" and rule["atlas"]["rotate"] is True
    assert sheet["frames"]["shape0.png"]["spriteSourceSize"] == {"x": 2, "y": 2, "w": 6, "h": 6}
    assert [sheet["frames"][name]["pivot"] for name in ["shape0.png", "panel.png"]] == [{"x": .5, "y": .5},
                                                                                        {"x": 0, "y": 1}]
    assert manifest["sprites"]["panel.png"]["borders"] == [1, 2, 3, 3]
    assert said.count("warning") == 1 and "heuristicMask" in said


def test_what_an_export_cannot_draw_is_left_out_with_a_warning(raw):
    raw.write("ui.tps", tps(dataFormat="phaser", fileList=["raw/ui"], allowRotation=True, trimSpriteNames=True,
                            alphaHandling="PremultiplyAlpha", prependSmartFolderName=True, textureFormat="pvr3"))
    said, _, manifest = switch(raw, "ui.tps")
    assert all(f'warning: "{key}"' in said for key in ["allowRotation", "alphaHandling", "textureFormat"])
    assert set(manifest["sprites"]) == {"ui/shape3", "ui/icons/shape9"}


def test_a_damaged_file_of_either_packer_gives_a_rule_or_an_error(raw):
    chance = random.Random(1)
    whole = {"raw/pack.json": '{pot: false, scale: [1, 0.5]\n"wrapX": Repeat /* a */ paddingX: 2 // b\n}',
             "tools/ui.tps": tps(shapePadding=2, autoSDSettings=[{"scale": 1}], maxTextureSize={"width": 64})}
    for number in range(60):
        name = chance.choice(list(whole))
        start = chance.randrange(len(whole[name]))
        raw.write(name, whole[name][:start] + chance.choice(["", '"', "\\", "[", "<"]) + whole[name][start + number:])
        done = raw.run("init", name.removesuffix("/pack.json"), "--name", f"r{number}", status=None)
        assert done.returncode == 0 or (done.returncode == 1 and f"{name}:" in done.stderr), done.stderr

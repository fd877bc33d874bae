"""`init` from libGDX's pack.json and from TexturePacker's .tps."""
import json
import random

import numpy as np
import pytest
from PIL import Image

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


def photo(project, name):
    Image.new("RGB", (16, 16), GREEN[:3]).save(project.root / name, "JPEG")


def test_libgdx_takes_its_three_endings_in_any_case_and_no_other(raw):
    for name in ["PHOTO.JPG", "other.jfif"]:
        photo(raw, f"raw/{name}")
    _, _, manifest = switch(raw, "raw", "--from", "libgdx")
    assert [name for name in manifest["sprites"] if "shape" not in name] == ["PHOTO"]


@pytest.mark.parametrize("combines", ["true", "false"])
def test_a_flattened_folder_keeps_its_filter(raw, combines):
    raw.write("raw/pack.json", f"{{flattenPaths: true, combineSubdirectories: {combines}}}")
    raw.write("raw/ui/pack.json", "{filterMin: Linear, filterMag: Linear}")
    said, _, _ = switch(raw, "raw")
    pages = [page.splitlines() for page in (raw.out / "a/a.atlas").read_text().split("\n\n")]
    smooth = {line for page in pages if "filter: Linear, Linear" in page for line in page if line.startswith("shape")}
    assert not said and smooth == {"shape3", "shape9"}


def test_files_that_give_one_region_leave_the_nine_patch_or_the_first(raw):
    patch = np.pad(noise((4, 4), 1), [(1, 1), (1, 1), (0, 0)])
    patch[0, 2] = patch[2, 0] = (0, 0, 0, 255)
    raw.save("raw/button.9.png", patch)
    for name in ["button", "walk_01", "walk_1", "ui/shape0"]:
        raw.paint(f"raw/{name}.png", RED)
    raw.write("raw/pack.json", "{flattenPaths: true}")
    said, rule, manifest = switch(raw, "raw")
    assert rule["exclude"] == ["/button.png", "/walk_1.png", "/ui/shape0.png"] and said.count("is left out") == 3
    assert manifest["sprites"]["button"]["borders"] == [1, 1, 2, 2] and manifest["sprites"]["shape0"]["w"] == 10


def test_a_nine_patch_with_no_marks_keeps_the_name_that_libgdx_gave_it(raw):
    raw.save("raw/ui/box.9.png", SHAPE)
    raw.write("raw/ui/pack.json", "{flattenPaths: true}")
    said, _, manifest = switch(raw, "raw")
    assert set(manifest["sprites"]) == {"box", "shape0", "shape3", "shape9", "old/shape4"}
    assert "box.9.png: warning: this is not read as a nine-patch" in said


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


@pytest.mark.parametrize("data_format, algorithm, mesh", [
    ("cocos2d-x", "Polygon", {"vertices": 8, "nest": True}), ("json", "MaxRects", {"vertices": 8}),
    ("libgdx", "Polygon", None)])
def test_a_tps_files_polygons_become_meshes_where_the_engine_draws_them(raw, data_format, algorithm, mesh):
    raw.write("tools/ui.tps", tps(dataFormat=data_format, algorithmSettings={"algorithm": algorithm},
                                  globalSpriteSettings={"trimMode": "Polygon", "tracerTolerance": 400}))
    said, rule, _ = switch(raw, "tools/ui.tps")
    assert rule["atlas"].get("mesh") == mesh and ("rectangles" in said) == (mesh is None)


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


def from_tps(project, **settings):
    project.write("tools/ui.tps", tps(**settings))
    return switch(project, "tools/ui.tps")


@pytest.mark.parametrize("algorithm, turns", [("Basic", False), ("Grid", False), ("MaxRects", True)])
def test_only_an_algorithm_that_turned_frames_turns_them(raw, algorithm, turns):
    _, rule, _ = from_tps(raw, allowRotation=True, algorithmSettings={"algorithm": algorithm})
    assert rule["atlas"].get("rotate", False) is turns


@pytest.mark.parametrize("prepends, prefix", [(True, "ui/"), (False, "")])
def test_loose_files_bring_nothing_else_from_their_folder(raw, prepends, prefix):
    raw.paint("raw/shape3.png", RED)
    raw.paint("raw/icons/unlisted.png", RED)
    _, _, manifest = from_tps(raw, fileList=["../raw/shape0.png", "../raw/ui"], prependSmartFolderName=prepends)
    assert set(manifest["sprites"]) == {"shape0.png", prefix + "shape3.png", prefix + "icons/shape9.png"}


def test_files_that_differ_in_their_endings_keep_their_own_pixels(raw):
    for name in ["shape3.jpg", "passed_over.jfif"]:
        photo(raw, f"raw/ui/{name}")
    _, _, manifest = from_tps(raw, fileList=["../raw/ui", "../raw/ui/shape3.jpg"],
                              ignoreFileList=["../raw/ui/icons", "../raw/gone.png"])
    assert {name: sprite["w"] for name, sprite in manifest["sprites"].items()} == {"shape3.png": 4, "shape3.jpg": 16}


@pytest.mark.parametrize("words, x, y", [("Center", .5, .5), ("BottomLeft", 0, 1), ("TopCenter", .5, 0)])
def test_an_older_file_gives_its_data_file_and_pivot(raw, words, x, y):
    said, _, _ = from_tps(raw, dataFileNames={}, dataFileName="../hero.json", variation="main",
                          globalSpriteSettings={"pivotPoint": words})
    sheet = json.loads((raw.out / "a/hero.json").read_text())
    assert "warning" not in said and sheet["frames"]["shape3.png"]["pivot"] == {"x": x, "y": y}


@pytest.mark.parametrize("sheets, settings", [
    (["sheet"], {"textureFileName": "../raw/ui/sheet.png"}),
    (["sheet"], {"dataFileNames": {"data": {"name": "../raw/ui/sheet.json"}}}),
    (["sheet-1-hd", "sheet-2-hd"], {"textureFileName": "../raw/ui/sheet-{n1}{v}.png", "multiPack": True,
                                    "autoSDSettings": [{"scale": 1, "extension": "-hd"}]})])
def test_the_old_sheet_is_no_sprite(raw, sheets, settings):
    for name in sheets + ["sheet-icon"]:
        raw.paint(f"raw/ui/{name}.png", RED)
    _, _, manifest = from_tps(raw, **settings)
    assert [name for name in manifest["sprites"] if "sheet" in name] == ["sheet-icon.png"]


def test_a_compressed_texture_loses_both_its_endings(raw):
    said, _, manifest = from_tps(raw, dataFormat="cocos2d", textureFileName="a.pvr.ccz", textureFormat="pvr2ccz")
    assert manifest["pages"][0]["file"] == "a.png" and '"pvr2ccz"' in said


def test_a_palette_is_carried_over_and_the_names_of_manual_sheets_are_named_in_a_warning(raw):
    lists = {"menus": {"files": ["../raw/ui"]}, "relics": {"files": ["../raw/old"]}}
    said, rule, manifest = from_tps(raw, textureFormat="png8", ditherType="PngQuantHigh", fileLists=lists, fileList=[],
                                    multiPackMode="MultiPackManual", textureFileName="sheet-{n}.png")
    assert rule["atlas"]["image"] == {"format": "png", "colors": 256, "dither": True}
    assert "the sheets menus, relics are" in said
    assert "shape4.png" in manifest["sprites"]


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

"""verify, pin and diff, as a release engineer runs them."""
import json
import shutil

import pytest
from PIL import Image

from project import GOLD, contents, schema


def edit_json(project, file, change):
    """Edits a written file's text, keeping its layout."""
    project.write(file, change((project.root / file).read_text()))


def test_verify_passes_and_changes_nothing(baked):
    shutil.rmtree(baked.cache)
    before = contents(baked.root)
    assert baked.report("verify")["result"] == "ok"
    assert baked.report("verify", "--files")["result"] == "ok"
    assert contents(baked.root) == before


def test_verify_names_the_sprites_and_the_inputs_behind_a_difference(baked):
    baked.paint("art_src/props/box.png", GOLD)
    (baked.root / "art_src/props/pole.png").rename(baked.root / "art_src/props/stick.png")
    report = baked.report("verify", status=1)
    props = report["atlases"]["props"]
    assert report["result"] == "differs" and not report["atlases"]["units"]["differs"]
    assert (props["repainted"], props["added"], props["removed"]) == (["box"], ["stick"], ["pole"])
    assert props["inputs"] == {"source/box.png": "changed", "source/pole.png": "is gone", "source/stick.png": "is new"}
    baked.run("verify", "--files")


def test_verify_tells_other_bytes_from_other_pixels(baked):
    page = baked.out / "props/page-0.png"
    pixels = Image.open(page).convert("RGBA")
    pixels.save(page, compress_level=0)
    assert "bytes only" in baked.report("verify", status=1)["atlases"]["props"]["files"]["page-0.png"]
    box = baked.manifest("props")["sprites"]["box"]
    pixels.putpixel((box["x"], box["y"]), GOLD)
    pixels.save(page)
    props = baked.report("verify", status=1)["atlases"]["props"]
    assert (props["files"], props["repainted"]) == ({"page-0.png": "differs"}, ["box"])


def test_other_versions_alone_are_a_note(baked):
    edit_json(baked, "out/props/provenance.json", lambda text: text.replace('"spritebake": "', '"spritebake": "0.0.0-'))
    assert "note: this was baked with other versions: spritebake 0.0.0" in baked.run("verify").stderr
    edit_json(baked, "out/props/provenance.json", lambda text: text.replace('"rule"', '"ruler"'))
    baked.run("verify", status=1)


def test_an_atlas_without_a_rule_fails_unless_others_are_named(baked):
    (baked.root / "rules/units.json").unlink()
    assert "belongs to no rule" in baked.run("verify", status=1).stdout
    baked.run("verify", "props")


@pytest.mark.parametrize("flags", [[], ["--files"]])
@pytest.mark.parametrize("name, text", [("page-0.png", None), ("page-0.png", "x"), ("manifest.json", None),
                                        ("manifest.json", "{"), ("provenance.json", None), (".journal", "{}")])
def test_damage_is_named(baked, flags, name, text):
    if text is None:
        (baked.out / "props" / name).unlink()
    else:
        baked.write(f"out/props/{name}", text)
    done = baked.run("verify", *flags, status=1)
    assert name in done.stdout + done.stderr


def test_an_edited_manifest_does_not_match_provenance(baked):
    edit_json(baked, "out/units/manifest.json", lambda text: text.replace('"ms": 100', '"ms": 90'))
    assert "manifest.json does not match provenance.json" in baked.run("verify", "--files", status=1).stdout


def test_shipped_files_need_no_project_and_strays_fail_only_when_strict(baked):
    shutil.rmtree(baked.root / "rules")
    baked.write("out/props/notes/todo.txt", "")
    assert "unlisted file notes/todo.txt" in baked.run("verify", "--files").stdout
    baked.run("verify", "--files", "--strict", status=1)
    baked.run("verify", "--files", "--strict", "--out", "out/units")


def test_nothing_to_verify_is_a_failure(project):
    project.run("verify", status=1)
    project.run("verify", "--files", status=1)
    project.out.mkdir()
    assert "no manifest" in project.run("verify", "--files", status=1).stderr


def test_diff_lists_each_change_and_sums_the_bytes(baked):
    baked.run("pin", "units")
    baked.run("bake")
    shutil.copytree(baked.out, baked.root / "old")
    assert baked.report("diff", "old", "out")["bytes_to_ship"] == 0
    baked.paint("art_src/units/walk_1.png", GOLD, (30, 30))
    baked.paint("art_src/units/new.png", GOLD, (2, 2))
    (baked.root / "art_src/units/walk_3.png").unlink()
    baked.run("bake")
    report = baked.report("diff", "old", "out", status=1)
    units = report["atlases"]["units"]
    assert [units[key] for key in ["added", "removed", "repainted", "moved", "animations"]] == [
        ["new"], ["walk_3"], ["walk_1"], ["walk_1"], ["walk"]]
    assert units["adjusted"] == []
    assert report["bytes_to_ship"] == sum(map(len, contents(baked.out / "units").values()))
    baked.run("diff", "old/props", "out/props")
    baked.run("clean", "props")
    assert baked.report("diff", "old", "out", status=1)["atlases"]["props"]["removed"] == ["box", "pole"]


@pytest.mark.parametrize("setting, animations", [
    ({"pivot": [0.5, 1]}, []), ({"borders": [1, 1, 1, 1]}, []), ({"frame_ms": 250}, ["walk"])], ids=str)
def test_a_sprite_whose_pivot_borders_or_timing_changed_is_adjusted(baked, setting, animations):
    shutil.copytree(baked.out, baked.root / "old")
    baked.rule("units", source="art_src/units", settings=[{"match": "walk_2", **setting}])
    reports = [baked.report("verify", status=1)]
    baked.run("bake")
    reports += [baked.report("diff", *folders, status=1) for folders in [("old", "out"), ("out", "old")]]
    for report in reports:
        units = report["atlases"]["units"]
        assert [units[key] for key in ["adjusted", "animations", "repainted", "moved"]] == [
            ["walk_2"], animations, [], []]
    said = baked.run("diff", "old", "out", status=1).stdout
    assert "0 moved, 1 adjusted; " in said and "\n  adjusted walk_2\n" in said


def test_pin_reports_waste_and_repack_recovers_from_a_conflict(baked):
    report = baked.report("pin", "props")["atlases"]["props"]
    assert report["page_area"] - report["wasted_area"] == 8 * 8 + 2 * 12
    lock = (baked.root / "rules/props.lock").read_text()
    schema("lock").validate(json.loads(lock))
    assert not baked.report("pin", "props")["atlases"]["props"]["written"]
    baked.write("rules/props.lock", lock.replace('    "box"', '<<<<<<< ours\n    "box"'))
    for command in "bake", "pin":
        said = baked.run(command, "props", status=1).stderr
        assert "props.lock:4:1: error: this file holds merge-conflict markers" in said and "--repack" in said
    baked.run("pin", "props", "--repack")
    assert (baked.root / "rules/props.lock").read_text() == lock

"""bake and its options."""
import random
import shutil

import pytest
import xxhash
from PIL import Image

from project import GOLD, GREEN, RED, contents


def work_of(atlas):
    return atlas["invalidated"], atlas["pages_encoded"], atlas["files_written"]


def test_a_bake_prints_one_line_an_atlas(project):
    props, units = project.run("bake").stdout.splitlines()
    assert props.startswith("props: 2 sprites on 1 page")
    assert units.startswith("units: 3 sprites on 1 page")
    assert project.colors("props", "box") == {RED}
    assert project.colors("units", "walk_2") == {GREEN}


def test_json_counts_the_work(project):
    report = project.report("bake")
    assert (report["result"], report["diagnostics"]) == ("ok", [])
    assert work_of(report["atlases"]["units"]) == (3, 1, 3)


def test_the_manifest_lists_the_files_on_disk(sample):
    for atlas in sample.out.iterdir():
        files = contents(atlas)
        del files["manifest.json"], files["provenance.json"]
        assert sample.manifest(atlas.name)["files"] == {
            name: {"bytes": len(data), "xxh128": xxhash.xxh128_hexdigest(data)} for name, data in files.items()}


def test_only_the_named_atlas_is_baked(project):
    project.run("bake", "units")
    assert [path.name for path in project.out.iterdir()] == ["units"]


def test_a_second_bake_touches_no_file(baked):
    def identities():
        return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in baked.out.glob("*/*")}

    before = identities()
    assert baked.run("bake").stdout.count("up to date") == 2
    assert identities() == before


def test_a_repaint_remakes_one_sprite(baked):
    baked.paint("art_src/props/box.png", GOLD)
    atlases = baked.report("bake")["atlases"]
    assert work_of(atlases["props"]) == (1, 1, 3)
    assert work_of(atlases["units"]) == (0, 0, 0)
    assert baked.colors("props", "box") == {GOLD}


def test_explain_names_the_cause_and_nothing_else(baked):
    baked.paint("art_src/props/box.png", GOLD)
    printed = baked.run("bake", "--explain").stdout
    assert "art_src/props/box.png changed" in printed
    assert "render box" in printed
    assert "pole" not in printed


def test_a_deleted_page_is_restored(baked):
    before = contents(baked.out)
    (baked.out / "props/page-0.png").unlink()
    assert baked.report("bake")["atlases"]["props"]["files_written"] == 1
    assert contents(baked.out) == before


def test_an_error_keeps_its_atlas_and_spares_the_others(baked):
    before = contents(baked.out / "props")
    baked.write("rules/props.json", '{"kind": "sprites", "source": "art_src/props",\n  "atlas": {"pading": 2}}')
    baked.paint("art_src/units/walk_1.png", GOLD)
    done = baked.run("bake", status=1)
    assert "rules/props.json:2:13: error: " in done.stderr
    assert 'did you mean "padding"' in done.stderr
    assert contents(baked.out / "props") == before
    assert baked.colors("units", "walk_1") == {GOLD}


def test_json_reports_every_error_of_a_run(project):
    project.write("art_src/props/box.png", "no picture")
    project.write("rules/units.json", '{"kind": "sprites",\n "source": "nowhere"}')
    report = project.report("bake", status=1)
    assert report["result"] == "error"
    assert [(found["file"], found["line"], found["severity"]) for found in report["diagnostics"]] == [
        ("art_src/props/box.png", 0, "error"), ("rules/units.json", 2, "error")]


def test_strict_fails_alike_cold_and_warm(project):
    project.write("art_src/props/photo.xcf", "")
    warning = "art_src/props/photo.xcf: warning: "
    assert warning in project.run("bake", "props", "--strict", status=1).stderr
    assert contents(project.out) == {}
    assert warning in project.run("bake", "props").stderr
    assert warning in project.run("bake", "props", "--strict", status=1).stderr


@pytest.mark.parametrize("options", [["-j", "1"], ["-j", "7"], ["--memory", "1K"], ["--cache-size", "0"]])
def test_resources_do_not_change_the_bytes(sample, tmp_path, options):
    sample.run("bake", "--out", tmp_path / "out", "--cache", tmp_path / "cache", *options)
    assert contents(tmp_path / "out") == contents(sample.out)


@pytest.fixture
def noisy(empty):
    """Sixteen sprites of 64 KiB that do not compress."""
    empty.rule("noise", source=".")
    for seed in range(16):
        Image.frombytes("RGBA", (128, 128), random.Random(seed).randbytes(1 << 16)).save(empty.root / f"{seed}.png")
    return empty


def test_cache_size_bounds_the_cache(noisy):
    def cache_bytes():
        return sum(map(len, contents(noisy.cache).values()))

    noisy.run("bake")
    assert cache_bytes() > 256 << 10
    noisy.run("bake", "--cache-size", "256K")
    assert cache_bytes() <= 256 << 10


def test_a_small_memory_budget_costs_decoding(noisy):
    assert noisy.report("bake")["atlases"]["noise"]["files_decoded"] == 16
    noisy.run("clean")
    assert noisy.report("bake", "--memory", "128K")["atlases"]["noise"]["files_decoded"] > 16


def test_a_deleted_rule_loses_its_output_only_in_a_bake_of_everything(baked):
    (baked.root / "rules/props.json").unlink()
    baked.write("out/props/notes.txt", "mine")
    baked.run("bake", "units")
    assert (baked.out / "props/manifest.json").is_file()
    assert "props: has no rule" in baked.run("bake").stdout
    assert contents(baked.out / "props") == {"notes.txt": b"mine"}


@pytest.mark.parametrize("leave_folder", [False, True])
def test_without_rules_nothing_is_removed(baked, leave_folder):
    before = contents(baked.out)
    shutil.rmtree(baked.root / "rules")
    if leave_folder:
        (baked.root / "rules").mkdir()
    assert "spritebake init" in baked.run("bake", status=1).stderr
    assert contents(baked.out) == before

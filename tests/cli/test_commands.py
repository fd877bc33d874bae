"""status, check, clean and init."""
import pytest

from project import GOLD, contents


def test_status_of_an_unbaked_project_writes_nothing(project):
    assert "props: stale" in project.run("status").stdout
    assert not project.out.exists()


def test_exit_code_tells_stale_from_fresh(baked):
    assert baked.report("status", "--exit-code")["result"] == "ok"
    baked.paint("art_src/props/box.png", GOLD)
    assert baked.report("status")["result"] == "differs"
    assert "art_src/props/box.png changed" in baked.run("status", "--exit-code", status=1).stdout
    baked.run("status", "units", "--exit-code")


def test_status_foretells_the_bake(baked):
    before = contents(baked.out)
    baked.paint("art_src/props/box.png", GOLD)
    foretold = baked.report("status")["atlases"]["props"]
    assert contents(baked.out) == before
    done = baked.report("bake")["atlases"]["props"]
    for counter in ["invalidated", "pages_encoded", "files_written"]:
        assert foretold[counter] == done[counter] > 0


def test_status_counts_a_deleted_rule_as_stale(baked):
    (baked.root / "rules/props.json").unlink()
    assert "props: has no rule" in baked.run("status", "--exit-code", status=1).stdout
    assert (baked.out / "props/manifest.json").is_file()


@pytest.mark.parametrize("command", ["bake", "check", "status"])
def test_a_lock_without_a_rule_is_named(project, command):
    project.run("pin", "props")
    assert project.report(command)["diagnostics"] == []
    (project.root / "rules/props.json").rename(project.root / "rules/things.json")
    [warning] = project.report(command)["diagnostics"]
    assert (warning["file"], warning["severity"]) == ("rules/props.lock", "warning")
    if command != "status":
        project.run(command, "--strict", status=1)


def test_check_writes_nothing(project):
    before = contents(project.root)
    assert "props: ok" in project.run("check").stdout
    assert contents(project.root) == before


def test_check_finds_a_sprite_that_fits_no_page(project):
    project.rule("props", source="art_src/props", atlas={"max_size": 8})
    errors = project.report("check", status=1)["diagnostics"]
    assert [error["file"] for error in errors] == ["art_src/props/pole.png"]


def test_check_fails_on_warnings_only_if_strict(project):
    project.write("art_src/props/photo.xcf", "")
    assert "warning" in project.run("check").stderr
    project.run("check", "--strict", status=1)


def test_clean_removes_only_what_bakes_wrote(project):
    project.write("out/props/notes.txt", "mine")
    before = contents(project.root)
    project.run("bake")
    project.run("clean")
    assert contents(project.root) == before
    assert not project.cache.exists()


def test_clean_of_one_atlas_leaves_the_others(baked):
    baked.run("clean", "props")
    assert not (baked.out / "props").exists()
    assert "up to date" in baked.run("bake", "units").stdout


def test_a_new_project_bakes_without_warnings(empty):
    empty.run("-C", "new", "init")
    assert empty.report("-C", "new", "bake", "--strict")["atlases"]["sprites"]["sprites"] == 1


def test_init_keeps_the_files_that_are_there(empty):
    empty.write(".gitignore", "mine\n")
    empty.paint("art_src/sprites/hero.png", GOLD)
    empty.run("init")
    empty.run("bake")
    assert list(empty.manifest("sprites")["sprites"]) == ["hero"]
    assert (empty.root / ".gitignore").read_text().startswith("mine\n")


def test_init_refuses_a_project_with_rules(project):
    before = contents(project.root)
    assert "already" in project.run("init", status=1).stderr
    assert contents(project.root) == before

"""--stamp and --depfile, alone and under Ninja, make and CMake."""
import shutil
from contextlib import ExitStack

import pytest
from builds import Build, shell, snippets
from project import BLUE, GOLD, RED, REPOSITORY, contents, locked

OPTIONS = ["--stamp", "build/stamp", "--depfile", "build/stamp.d"]


def dependencies(project):
    return {line[:-1] for line in (project.root / "build/stamp.d").read_text().splitlines() if line.endswith(":")}


@pytest.fixture(params=["ninja", "make", "Ninja", "Unix Makefiles"])
def build(request, project):
    tool = request.param
    if tool in ("ninja", "make"):
        project.write("build.ninja" if tool == "ninja" else "Makefile", snippets(tool, tool)[0])
        return Build(project, project.root / "build/atlases", tool)
    project.write("CMakeLists.txt", snippets("cmake", "cmake")[0].replace(
        "find_package(spritebake REQUIRED)", f'include("{REPOSITORY}/cmake/add_atlases.cmake")'))
    shell(project, "cmake", "-G", tool, "-B", "../a build", f"-DSPRITEBAKE_EXECUTABLE={project.program}")
    return Build(project, project.root / "../a build/atlases", "cmake", "--build", "../a build")


def test_a_build_bakes_once_after_each_change_of_the_sources(project, build):
    assert build.bakes_once()
    project.paint("art_src/props/box.png", GOLD)
    assert build.bakes_once() and project.colors("props", "box") == {GOLD}
    project.paint("art_src/props/deep/er/one.png", BLUE)
    assert build.bakes_once()
    project.paint("art_src/props/deep/er/two.png", RED)
    assert build.bakes_once() and project.colors("props", "deep/er/two") == {RED}
    shutil.rmtree(project.root / "art_src/props/deep")
    assert build.bakes_once() and set(project.manifest("props")["sprites"]) == {"box", "pole"}
    project.rule("more", source="art_src/props")
    assert build.bakes_once() and project.colors("more", "box") == {GOLD}
    (project.root / "rules/more.json").unlink()
    assert build.bakes_once() and not (project.out / "more").exists()


def test_a_build_restores_outputs_and_fails_until_a_mistake_is_mended(project, build):
    build.run()
    whole = contents(project.out)
    (project.out / "props/manifest.json").unlink()
    assert build.bakes_once() and contents(project.out) == whole
    (project.out / "props/page-0.png").write_bytes(b"altered")
    assert build.bakes_once() and contents(project.out) == whole
    shutil.rmtree(project.out)
    assert build.bakes_once() and contents(project.out) == whole
    project.write("art_src/props/box.png", "half saved")
    assert "box.png" in build.run(status=1) and "box.png" in build.run(status=1)
    project.paint("art_src/props/box.png", GOLD)
    assert build.bakes_once() and project.colors("props", "box") == {GOLD}


def test_a_build_notices_when_the_target_of_a_broken_link_comes_back(project, build):
    (project.root / "art_src/props/link").symlink_to("../../../shared")
    assert "leads to nothing" in build.run()
    project.paint("../shared/art.png", GOLD)
    assert build.bakes_once() and project.colors("props", "link/art") == {GOLD}


def follow_a_file(project, build, name, settles):
    """Edits and then deletes a sprite, and checks the atlas after each."""
    project.paint(f"art_src/props/{name}.png", RED)
    build.run()
    project.paint(f"art_src/props/{name}.png", GOLD)
    said = build.run()
    assert project.colors("props", name) == {GOLD}
    assert not (settles and build.bakes())
    (project.root / f"art_src/props/{name}.png").unlink()
    build.run()
    assert name not in project.manifest("props")["sprites"]
    return said


@pytest.mark.parametrize("name", ["a  b (1) é猫 @+,~!{x}]", "no #1 $(x) $y"])
def test_a_build_follows_names_that_need_escapes(project, build, name):
    settles = "#" not in name or build.command[0] != "cmake"
    assert "cannot spell" not in follow_a_file(project, build, name, settles)


def test_a_build_follows_names_that_no_depfile_can_spell(project, build):
    for character in "\"&'*<>?^`|;:=%[\t":
        project.paint(f"art_src/props/odd{character}name.png", BLUE)
    project.paint("art_src/props/old (2)/box.png", BLUE)
    assert follow_a_file(project, build, "it's", settles=False).count("cannot spell") == 1
    for path in (project.root / "art_src/props").glob("odd*"):
        path.unlink()
    shutil.rmtree(project.root / "art_src/props/old (2)")
    assert build.bakes_once()


def test_a_source_saved_during_a_bake_is_newer_than_the_stamp(project):
    with ExitStack() as lock:
        lock.enter_context(locked(project.out / "units"))
        with project.start("bake", *OPTIONS) as bake:
            assert bake.stdout.readline().startswith("props: ")
            project.paint("art_src/props/box.png", GOLD)
            lock.close()
            assert bake.wait() == 0
    saved, stamp = [(project.root / name).stat().st_mtime_ns for name in ["art_src/props/box.png", "build/stamp"]]
    assert saved > stamp


def test_the_depfile_is_the_same_cold_and_warm_and_names_what_was_read_and_written(project):
    project.run("bake", "props", *OPTIONS)
    names = ["rules", "rules/props.json", "art_src/props", "art_src/props/box.png", "art_src/props/pole.png",
             "out/props/manifest.json", "out/props/page-0.png", "out/props/provenance.json"]
    assert dependencies(project) == {str(project.root / name) for name in names}
    cold = (project.root / "build/stamp.d").read_text()
    assert cold.startswith("build/stamp: ")
    dates = {path: path.stat().st_mtime_ns for path in (project.out / "props").iterdir()}
    assert set(dates.values()) == {(project.root / "build/stamp").stat().st_mtime_ns}

    shutil.rmtree(project.root / "build")
    assert project.report("bake", "props", *OPTIONS)["atlases"]["props"]["files_written"] == 0
    assert (project.root / "build/stamp.d").read_text() == cold
    assert {path: path.stat().st_mtime_ns for path in dates} == dates


def test_a_path_that_leads_back_out_of_a_link_is_resolved(project, tmp_path):
    (tmp_path / "link").symlink_to(project.root / "rules")
    project.run("-C", "../link/..", "bake", *OPTIONS)
    assert str(project.root / "art_src/props/box.png") in dependencies(project)


def test_an_odd_name_does_not_fail_a_strict_bake(project):
    project.paint("art_src/props/it's.png", GOLD)
    assert [one["severity"] for one in project.report("bake", "--strict", *OPTIONS)["diagnostics"]] == ["note"]


def test_a_failed_bake_writes_no_stamp(project):
    project.write("rules/units.json", "{")
    project.run("bake", *OPTIONS, status=1)
    assert not (project.root / "build").exists()


@pytest.mark.parametrize("options, status, message", [
    (["--depfile", "a.d"], 2, "--stamp FILE"),
    (["--depfile", "a", "--stamp", "./a"], 2, "the same file"),
    (["--depfile", "a.d", "--stamp", "a;b"], 2, "cannot spell"),
    (["--stamp", "rules"], 2, "a regular file"),
    (["--depfile", "rules/props.json", "--stamp", "a"], 1, "is in the way"),
    (["--stamp", "rules/props.json"], 1, "reads or writes this file"),
])
def test_a_wrong_file_is_refused_and_nothing_is_lost(project, options, status, message):
    rules = contents(project.root / "rules")
    assert message in project.run("bake", *options, status=status).stderr
    assert contents(project.root / "rules") == rules

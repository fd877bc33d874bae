"""No command replaces or removes a file unless it recorded writing that file in that folder."""
import json
import shutil

import pytest
from PIL import Image

from project import BLUE, GOLD, RED, Project, contents
from watching import watching

SITE = {"index.html": "<h1>my game</h1>", "props.png": "mine", "data/status.js": "mine", "data/written.json": "[]"}


def refused(project, folder, name, *command):
    """The command must fail, name the file and leave the folder as it was."""
    before = contents(project.root / folder)
    messages = project.run(*command, status=1).stderr
    assert f"{folder}/{name}: error: " in messages
    assert contents(project.root / folder) == before
    return messages


def as_released(folder):
    """Stored output may name no owner."""
    provenance = json.loads((folder / "provenance.json").read_text())
    del provenance["written_for"]
    (folder / "provenance.json").write_text(json.dumps(provenance))


@pytest.mark.parametrize("name", SITE)
@pytest.mark.parametrize("command", [["preview", "-o"], ["watch", "--preview"]])
def test_a_preview_replaces_no_file_of_a_site(project, name, command):
    project.write(f"site/{name}", SITE[name])
    refused(project, "site", name, *command, "site")
    assert not project.out.exists()


def test_a_preview_replaces_no_art(empty):
    empty.paint("art_src/hero.png", RED)
    empty.rule("hero", kind="layers", source="art_src", sprites={"hero": "hero.png"})
    refused(empty, "art_src", "hero.png", "preview", "-o", "art_src")


def test_a_preview_restores_its_own_page_and_leaves_other_files(project):
    project.write("site/about.html", "mine")
    project.run("preview", "-o", "site")
    good = contents(project.root / "site")
    project.write("site/index.html", "altered")
    project.run("preview", "-o", "site")
    assert contents(project.root / "site") == good and good["about.html"] == b"mine"


def test_two_projects_do_not_share_a_preview(project, tmp_path):
    shutil.copytree(project.root, tmp_path / "other")
    project.run("preview", "-o", "site")
    messages = refused(project, "site", "index.html", "-C", tmp_path / "other", "preview", "-o", "site")
    assert "another project" in messages


def test_a_preview_without_its_list_is_not_replaced(project):
    project.run("preview", "-o", "site")
    (project.root / "site/data/written.json").unlink()
    refused(project, "site", "index.html", "preview", "-o", "site")


@pytest.mark.parametrize("manifest", ['{"name": "my app"}', '{"a": 1 "b": 2}'])
@pytest.mark.parametrize("baked_there_before", [False, True])
def test_a_warm_cache_gives_no_right_to_another_folder(baked, manifest, baked_there_before):
    if baked_there_before:
        baked.run("bake", "--out", "web")
        shutil.rmtree(baked.root / "web/props")
    baked.write("web/props/manifest.json", manifest)
    baked.write("web/props/page-0.png", "mine")
    refused(baked, "web/props", "manifest.json", "bake", "props", "--out", "web")


def test_a_foreign_journal_is_not_replaced(project):
    project.write("out/props/.journal", "dear diary")
    refused(project, "out/props", ".journal", "bake")


@pytest.mark.parametrize("released", [False, True])
def test_a_link_to_an_atlas_and_a_copy_of_it_are_no_deleted_rules(baked, released):
    if released:
        as_released(baked.out / "props")
    (baked.out / "latest").symlink_to("props")
    shutil.copytree(baked.out / "props", baked.out / "props-v1")
    copy = contents(baked.out / "props-v1")
    baked.run("bake")
    assert baked.colors("props", "box") == {RED} and contents(baked.out / "props-v1") == copy
    assert set(baked.report("verify", status=1)["atlases"]) == {"props", "units", "props-v1"}
    baked.run("clean")
    assert contents(baked.out / "props-v1") == copy and not (baked.out / "props").exists()


def test_the_released_output_of_a_deleted_rule_is_removed(baked):
    as_released(baked.out / "props")
    (baked.root / "rules/props.json").unlink()
    baked.run("bake")
    assert not (baked.out / "props").exists()


def neighbour(project, rule):
    """Another project with one rule, and the options that make it bake into the output folder of `project`."""
    other = Project(project.program, project.root.parent / "other")
    other.rule(rule, source="art")
    other.paint("art/gem.png", GOLD)
    return other, ["--out", project.out]


@pytest.mark.parametrize("shares_cache", [False, True])
def test_two_projects_share_an_output_folder(baked, shares_cache):
    before = contents(baked.out)
    other, flags = neighbour(baked, "gems")
    if shares_cache:
        flags += ["--cache", baked.cache]
    assert set(other.report("bake", *flags)["atlases"]) == {"gems"}
    other.run("status", "--exit-code", *flags)
    with watching(other, *flags) as watch:
        assert "has no rule" not in watch.first
    other.run("verify", "gems", *flags)
    assert "no rule of this project" in other.run("verify", *flags, status=1).stdout
    assert "another project's" in other.run("clean", "props", *flags, status=1).stderr
    assert set(other.report("clean", *flags)["atlases"]) == {"gems"}
    assert contents(baked.out) == before


def test_an_atlas_that_took_the_place_of_a_deleted_rules_stays(baked):
    (baked.root / "rules/props.json").unlink()
    other, flags = neighbour(baked, "props")
    other.run("bake", *flags)
    baked.run("bake")
    other.run("verify", "props", *flags)


def test_a_deleted_rules_atlas_stays_without_the_cache(baked):
    before = contents(baked.out)
    (baked.root / "rules/props.json").unlink()
    shutil.rmtree(baked.cache)
    baked.run("bake")
    assert contents(baked.out) == before


def test_a_deleted_rules_atlas_goes_from_each_output_folder(baked):
    baked.run("bake", "--out", "web")
    (baked.root / "rules/props.json").unlink()
    for out in ["out", "web"]:
        baked.run("bake", "--out", out)
        assert not (baked.root / out / "props").exists()
    assert not (baked.cache / "props.cache").exists()


def test_a_project_that_was_moved_still_knows_its_atlases(baked):
    moved = Project(baked.program, baked.root.rename(baked.root.parent / "moved"))
    (moved.root / "rules/props.json").unlink()
    moved.run("bake")
    assert not (moved.out / "props").exists()


def test_two_rules_do_not_share_a_folder(project):
    project.run("bake", "props")
    (project.out / "units").symlink_to("props")
    assert 'the atlas "props"' in refused(project, "out/units", "manifest.json", "bake")


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("flags", [[], ["--name", "props"]])
def test_a_pack_of_other_art_does_not_replace_the_first(project, released, flags):
    project.run("pack", "art_src/props", "-o", "assets", "--export", "libgdx")
    if released:
        as_released(project.root / "assets")
    assert "other art" in refused(project, "assets", "manifest.json", "pack", "art_src/units", "-o", "assets", *flags)


@pytest.mark.parametrize("released", [False, True])
def test_a_pack_of_the_same_art_replaces_its_own(project, released):
    project.run("pack", "art_src/props", "-o", "assets")
    if released:
        as_released(project.root / "assets")
    for name in ["box", "pole"]:
        project.paint(f"art_src/props/{name}.png", BLUE)
    project.run("pack", "art_src/props", "-o", "assets")
    project.run("pack", project.root / "art_src/props", "-o", "assets", "--name", "things", "--export", "pixi")
    project.run("verify", "--files", "--strict", "--out", "assets")


def test_a_rule_takes_over_the_pack_of_its_art(project):
    project.run("pack", "art_src/props", "-o", "out/props", "--export", "pixi")
    project.run("bake")
    project.run("verify", "--strict")


def small_pages(project):
    project.rule("units", source="art_src/units", atlas={"max_size": 10})
    project.run("bake")
    assert len(project.manifest("units")["pages"]) == 3
    project.rule("units", source="art_src/units")


def test_pages_go_after_version_control_restores_the_output(baked):
    committed = contents(baked.out)
    small_pages(baked)
    for name, content in committed.items():
        baked.write(f"out/{name}", content)
    baked.run("bake")
    assert contents(baked.out) == committed


@pytest.mark.parametrize("base", ["", "||||||| base\n{}\n"])
def test_pages_go_after_a_merge_conflict_even_with_no_cache(baked, base):
    ours = contents(baked.out)
    small_pages(baked)
    for name in ["units/manifest.json", "units/provenance.json"]:
        theirs = (baked.out / name).read_text()
        baked.write(f"out/{name}", f"<<<<<<< HEAD\n{ours[name].decode()}{base}=======\n{theirs}>>>>>>> small\n")
    shutil.rmtree(baked.cache)
    baked.run("bake")
    assert contents(baked.out) == ours


@pytest.mark.parametrize("command, file", [(["render", "props", "box"], "box.png"),
                                           (["render", "props", "box"], "box.webp"),
                                           (["render", "units", "walk"], "walk.webp"),
                                           (["hat", "template", "static"], "hat.png")])
def test_one_picture_replaces_only_a_picture_that_we_drew(project, command, file):
    project.run(*command, "-o", f"art/{file}")
    project.paint("art_src/props/box.png", GOLD)
    project.paint("art_src/units/walk_1.png", GOLD)
    project.run(*command, "-o", f"art/{file}")
    with Image.open(project.root / "art" / file) as picture:
        picture.convert("RGBA").save(project.root / "art" / file)
    assert "--force" in refused(project, "art", file, *command, "-o", f"art/{file}")
    project.run(*command, "-o", f"art/{file}", "--force")


def test_a_picture_without_our_mark_is_not_replaced(project):
    project.run("render", "props", "box", "-o", "box.png")
    signed = (project.root / "box.png").read_bytes()
    assert signed[-20:-16] == b"sbKE"
    project.write("art/box.png", signed[:-24] + signed[-12:])
    refused(project, "art", "box.png", "render", "props", "box", "-o", "art/box.png")


def test_a_depfile_replaces_no_other_file(project):
    project.write("build/Makefile", "all: game\n")
    refused(project, "build", "Makefile", "bake", "--stamp", "build/stamp", "--depfile", "build/Makefile")


def test_init_replaces_no_schema_of_the_users(project):
    project.write("rules/schemas/lock.schema.json", '{"title": "A door\'s lock"}')
    refused(project, "rules/schemas", "lock.schema.json", "init", "--schemas")


def test_generate_replaces_no_art_that_was_drawn_meanwhile(studio, mock):
    studio.buy_cap()
    [cap] = studio.project.root.glob("art_src/**/hat_cap")
    frame = min(cap.rglob("frame_*"))
    shutil.rmtree(cap)

    def draw(path, reply):
        if "background-jobs" in path:
            studio.project.write(frame, "mine")
        return reply

    mock.after = draw
    assert "is not replaced" in studio.buy_cap(status=1).stderr
    assert contents(cap) == {str(frame.relative_to(cap)): b"mine"}

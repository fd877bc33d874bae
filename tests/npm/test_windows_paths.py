"""The package's file layer under a Node that answers as on Windows. See as_windows.cjs."""
import json
from pathlib import Path

import pytest

from project import GOLD, RED, Project, contents
from watching import until, watching


@pytest.fixture
def drives(tmp_path, monkeypatch):
    (tmp_path / "share").mkdir()
    monkeypatch.setenv("DRIVES", str(tmp_path))
    monkeypatch.setenv("NODE_OPTIONS", "--require " + json.dumps(str(Path(__file__).with_name("as_windows.cjs"))))
    return tmp_path


@pytest.fixture
def mine(command, drives):
    """The project C:\\Games\\Mine é, for a program whose current folder is C:\\Games."""
    project = Project(command, drives / "c/Games/Mine é")
    project.paint("art/héros/box.png", RED)
    project.rule("a", source="art")
    return project


@pytest.mark.parametrize("path", [r"C:\Games\Mine é", "c:/Games/Mine é/", "Mine é", r"..\Games\Mine é",
                                  r"\Games\Mine é", "C:Mine é", r"\\?\C:\Games\Mine é"])
def test_each_spelling_of_a_path_gives_the_native_bytes(mine, program, path):
    mine.run("-C", path, "bake")
    Project(program, mine.root).run("bake", "--out", "native", "--cache", "native-cache")
    assert contents(mine.out) == contents(mine.root / "native") != {}


def test_a_source_and_the_output_may_lie_on_a_share(mine, drives):
    Project(None, drives / "share").paint("art/gem.png", GOLD)
    mine.rule("a", source=r"\\server\share\art")
    mine.run("-C", "Mine é", "bake", "--out", r"\\server\share\out")
    assert list(json.loads((drives / "share/out/a/manifest.json").read_text())["sprites"]) == ["gem"]


def test_read_only_output_is_replaced(mine):
    mine.run("-C", "Mine é", "bake")
    for file in (mine.out / "a").iterdir():
        file.chmod(0o444)
    mine.paint("art/héros/box.png", GOLD)
    mine.run("-C", "Mine é", "bake")
    assert mine.colors("a", "héros/box") == {GOLD}


def test_a_page_that_a_game_has_open_leaves_the_old_atlas_whole(mine, drives):
    mine.run("-C", "Mine é", "bake")
    before = contents(mine.out)
    mine.paint("art/héros/box.png", GOLD)
    (drives / "open").write_text("page-0.png")
    assert "page-0.png: error: cannot replace this file: another program has it open" in mine.run(
        "-C", "Mine é", "bake", status=1).stderr
    assert contents(mine.out) == before
    (drives / "open").unlink()
    mine.run("-C", "Mine é", "bake")
    assert mine.colors("a", "héros/box") == {GOLD}


def test_watch_sees_a_save_and_a_new_folder(mine):
    with watching(mine, "-C", r"C:\Games\Mine é"):
        mine.paint("art/héros/box.png", GOLD)
        until(lambda: mine.colors("a", "héros/box") == {GOLD})
        mine.paint("art/new/gem.png", RED)
        until(lambda: mine.colors("a", "new/gem") == {RED})


@pytest.mark.parametrize("folder, root", [("c", "C:\\"), ("share", r"\\server\share")])
def test_a_project_may_lie_at_a_root(command, drives, folder, root):
    project = Project(command, drives / folder)
    project.paint("art/box.png", RED)
    project.rule("a", source="art")
    project.run("-C", root, "bake")
    assert project.colors("a", "box") == {RED}


def test_watch_follows_a_project_that_is_named_by_a_short_name(mine):
    mine.root.with_name("MINE~1").symlink_to(mine.root)
    with watching(mine, "-C", "MINE~1"):
        mine.paint("art/héros/box.png", GOLD)
        until(lambda: mine.colors("a", "héros/box") == {GOLD})


def test_a_drive_that_numbers_every_file_alike(mine, drives):
    (drives / "unnumbered").touch()
    for color in RED, GOLD:
        mine.paint("art/héros/box.png", color)
        mine.run("-C", "Mine é", "bake")
        assert mine.colors("a", "héros/box") == {color}

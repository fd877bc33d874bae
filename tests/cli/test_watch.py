"""`watch`, under the saves that editors and version control make."""
import fcntl
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from project import BLUE, GOLD, GREEN, RED, TIMEOUT
from watching import until, watching

BOX = "art_src/props/box.png"


def shows(project, sprite, color, atlas="props"):
    until(lambda: project.colors(atlas, sprite) == {color})


def test_only_the_atlas_that_read_a_file_is_baked_again(project):
    with watching(project, "--explain") as watch:
        assert "props: 2 sprites" in watch.first and "units: 3 sprites" in watch.first
        project.write("art_src/units/.walk_1.png.swp", "an editor's")
        project.write("art_src/notes.txt", "nobody reads this")
        printed = ""
        for color in [GOLD, BLUE]:
            project.paint(BOX, color)
            printed += watch.expect(BOX)
            shows(project, "box", color)
        assert "units" not in printed


@pytest.mark.parametrize("names", [[], ["units"]])
def test_a_lock_that_loses_its_rule_is_named(project, names):
    project.run("pin", "props")
    with watching(project, *names) as watch:
        assert "props.lock" not in watch.first
        (project.root / "rules/props.json").rename(project.root / "rules/things.json")
        watch.expect("rules/props.lock: warning")


def test_saves_by_rename_are_followed(project):
    with watching(project):
        for color in [GOLD, BLUE]:
            project.paint("art_src/props/.new.png", color)
            (project.root / BOX).rename(project.root / "backup.png")
            (project.root / "art_src/props/.new.png").rename(project.root / BOX)
            shows(project, "box", color)


def test_an_error_keeps_the_output_and_is_printed_each_time_it_comes_back(project):
    with watching(project) as watch:
        for before, after in [(RED, GOLD), (GOLD, BLUE)]:
            project.write(BOX, b"\x89PNG")
            watch.expect(f"{BOX}: error")
            assert project.colors("props", "box") == {before}
            project.paint(BOX, after)
            watch.expect("written")


def test_new_and_replaced_folders_are_followed(project):
    with watching(project):
        for color in [GOLD, BLUE]:
            project.paint("art_src/props/a/b/new.png", color)
            shows(project, "a/b/new", color)
        (project.root / "art_src").rename(project.root / "old")
        shutil.copytree(project.root / "old", project.root / "art_src")
        for color in [GOLD, BLUE]:
            project.paint(BOX, color)
            shows(project, "box", color)
        shutil.rmtree(project.root / "art_src/props/a")
        until(lambda: "a/b/new" not in project.manifest("props")["sprites"])


def test_rules_come_and_go(project):
    with watching(project) as watch:
        project.rule("later", source="not/there/yet")
        watch.expect("later: failed")
        project.paint("not/there/yet/gem.png", GOLD)
        shows(project, "gem", GOLD, "later")
        (project.root / "rules/units.json").unlink()
        watch.expect("units: has no rule")
        assert not (project.out / "units").exists()


def test_a_missing_rules_folder_removes_nothing(project):
    with watching(project) as watch:
        (project.root / "rules").rename(project.root / "away")
        watch.expect("there is no such folder")
        assert project.colors("props", "box") == {RED}
        project.paint(BOX, GOLD)
        (project.root / "away").rename(project.root / "rules")
        shows(project, "box", GOLD)


def test_names_limit_it_and_an_unknown_one_ends_it(project):
    assert '"props"' in project.run("watch", "prop", status=1).stderr
    with watching(project, "props"):
        project.rule("more", source="art_src/props")
        project.paint(BOX, GOLD)
        shows(project, "box", GOLD)
        assert os.listdir(project.out) == ["props"]


def test_links_are_followed_to_their_targets(project):
    project.paint("../shared/v1/gem.png", RED)
    project.paint("../shared/v2/gem.png", GREEN)
    shared = project.root.parent / "shared"
    (shared / "current").symlink_to("v1")
    (project.root / "art_src/props/gem.png").symlink_to(shared / "current/gem.png")
    with watching(project):
        project.paint("../shared/v1/gem.png", GOLD)
        shows(project, "gem", GOLD)
        (shared / "next").symlink_to("v2")
        (shared / "next").rename(shared / "current")
        shows(project, "gem", GREEN)
        project.paint("../shared/v2/gem.png", BLUE)
        shows(project, "gem", BLUE)


def test_a_link_that_is_broken_or_loops_can_be_mended(project):
    (project.root / "loop.png").symlink_to("loop.png")
    (project.root / "art_src/props/gem.png").symlink_to("../../loop.png")
    with watching(project):
        (project.root / "loop.png").unlink()
        project.paint("loop.png", GOLD)
        shows(project, "gem", GOLD)


def test_a_save_between_a_read_and_its_watch_is_not_lost(project):
    """A full pipe holds the program at the line that it prints after baking and before watching."""
    reading, writing = os.pipe()
    size = fcntl.fcntl(writing, fcntl.F_GETPIPE_SZ)
    os.write(writing, bytes(size))
    with subprocess.Popen([project.program, "watch", "props"], cwd=project.root, stdout=writing) as process:
        try:
            shows(project, "box", RED)
            project.paint(BOX, GOLD)
            os.read(reading, size)
            shows(project, "box", GOLD)
        finally:
            process.kill()
            os.close(reading)
            os.close(writing)


def test_an_overflow_of_the_queue_bakes_everything(project):
    queue_size = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    with watching(project) as watch:
        watch.process.send_signal(signal.SIGSTOP)
        os.waitpid(watch.process.pid, os.WUNTRACED)
        noise = [project.root / "art_src/props" / name for name in [".a", ".b"]]  # equal neighbours would be merged
        for number in range(queue_size + 2):
            noise[number % 2].touch()
        project.paint("art_src/units/walk_1.png", GOLD)
        watch.process.send_signal(signal.SIGCONT)
        shows(project, "walk_1", GOLD, "units")


def test_its_own_writes_do_not_wake_it(empty):
    empty.rule("all", source=".")
    empty.rule("broken", source="nowhere")
    empty.rule("other", source="../other")
    empty.paint("box.png", RED)
    empty.paint("../other/gem.png", RED)
    with watching(empty) as watch:
        printed = ""
        for color in [GOLD, BLUE]:
            empty.paint("../other/gem.png", color)
            printed += watch.expect("written")
        assert "all:" not in printed and "broken:" not in printed


@pytest.mark.parametrize("limit, left", [("watches", 2), ("instances", 0)])
def test_an_exhausted_limit_is_explained_and_saves_are_still_baked(project, limit, left):
    script = f'echo {left} > /proc/sys/user/max_inotify_{limit} && exec "$@"'
    prefix = ["unshare", "-Ur", "sh", "-c", script, "sh"]
    if subprocess.run([*prefix, "true"], capture_output=True).returncode != 0:
        pytest.skip("this system gives no user namespace, which has limits of its own")
    with watching(project, prefix=prefix) as watch:
        assert watch.first.count(f"sysctl fs.inotify.max_user_{limit}=") == 1
        project.paint(BOX, GOLD)
        assert "inotify" not in watch.expect("written")
        shows(project, "box", GOLD)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it(project, number):
    with watching(project) as watch:
        watch.process.send_signal(number)
        assert watch.process.wait(TIMEOUT) == -number


def test_the_preview_follows_saves_and_errors(project):
    status, sheet = project.root / "look/data/status.js", project.root / "look/props.png"
    with watching(project, "--preview", "look"):
        before = sheet.read_bytes()
        project.write(BOX, b"\x89PNG")
        until(lambda: BOX in status.read_text())
        project.paint(BOX, GOLD)
        until(lambda: BOX not in status.read_text() and sheet.read_bytes() != before)


def test_the_same_paths_are_followed_when_they_lead_elsewhere(project):
    with watching(project, "--preview", "look"):
        project.paint("elsewhere/box.png", GOLD)
        (project.root / "art_src/props/.link").symlink_to(project.root / "elsewhere/box.png")
        (project.root / "art_src/props/.link").rename(project.root / BOX)
        shows(project, "box", GOLD)
        project.paint("elsewhere/box.png", BLUE)
        shows(project, "box", BLUE)
        project.paint("other/box.png", GREEN)
        (project.root / "elsewhere").rename(project.root / "old")
        (project.root / "other").rename(project.root / "elsewhere")
        shows(project, "box", GREEN)
        project.paint("elsewhere/box.png", RED)
        shows(project, "box", RED)


def test_a_preview_among_the_art_is_refused_and_bakes_go_on(project):
    with watching(project, "--preview", "art_src/props/look") as watch:
        assert "would be read as art" in watch.first
        project.write(BOX, b"\x89PNG")
        watch.expect("props: failed")
        project.paint(BOX, GOLD)
        shows(project, "box", GOLD)
        assert not (project.root / "art_src/props/look").exists()


def test_polling_finds_saves_that_the_system_does_not_tell_of(project, tmp_path):
    (tmp_path / "elsewhere.png").hardlink_to(project.root / "art_src/props/box.png")
    with watching(project, "--poll"):
        project.paint(tmp_path / "elsewhere.png", GOLD)
        until(lambda: project.colors("props", "box") == {GOLD})
        project.rule("more", source="art_src/props")
        until(lambda: project.colors("more", "box") == {GOLD})

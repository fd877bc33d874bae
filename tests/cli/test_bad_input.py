"""Input that cannot be baked is named for its cause, and harms nothing."""
import ctypes
import os
import shutil

import pytest

from project import GOLD, GREEN, RED, REPOSITORY, contents

LFS_POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 12345\n"


def obey_permissions():
    """Root may read anything, unless it starts the program without the capabilities for that."""
    drop_capability, override_permissions, read_anything = 24, 1, 2
    for capability in [override_permissions, read_anything]:
        if os.geteuid() == 0 and ctypes.CDLL(None).prctl(drop_capability, capability, 0, 0, 0) != 0:
            raise PermissionError("cannot drop a capability")


def refusal(project, **options):
    """What a bake prints as it fails, having left the output as it was."""
    before = contents(project.out)
    messages = project.run("bake", status=1, **options).stderr
    assert contents(project.out) == before
    return messages


@pytest.mark.parametrize("name, make, cause", [
    ("x.png", lambda path: path.symlink_to(path.name), "leads back to itself"),
    ("up", lambda path: path.symlink_to("."), "makes a loop"),
    ("x.png", lambda path: path.symlink_to("gone.png"), "link leads to nothing"),
    ("x.png", os.mkfifo, "named pipe"),
    ("x.png", lambda path: path.write_text(LFS_POINTER), "Git LFS pointer"),
    ("x.png", lambda path: path.touch(), "is empty"),
    ("x.png", lambda path: path.touch(mode=0), "permission denied"),
    ("private", lambda path: path.mkdir(mode=0), "permission denied"),
])
def test_a_bad_source_is_named_with_its_cause(baked, name, make, cause):
    make(baked.root / "art_src/props" / name)
    messages = refusal(baked, preexec_fn=obey_permissions)
    assert f"art_src/props/{name}: error: " in messages
    assert cause in messages


def test_a_link_that_led_to_a_folder_of_sprites_does_not_vanish_in_silence(project):
    (project.root / "art_src/props/shared").symlink_to("../unmounted")
    assert "art_src/props/shared: warning: this link leads to nothing" in project.run("bake").stderr
    (project.root / "art_src/props/shared").unlink()
    assert project.run("bake").stderr == ""


def test_a_missing_folder_is_reported_at_its_key(baked):
    (baked.root / "art_src/props").rename(baked.root / "art_src/prop")
    messages = refusal(baked)
    assert 'rules/props.json:1:31: error: there is no folder "art_src/props"' in messages
    assert 'did you mean "art_src/prop"' in messages


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be"])
def test_utf_16_is_named(baked, encoding):
    baked.write("rules/props.json", '{"kind": "sprites", "source": "art_src/props"}'.encode(encoding))
    assert "UTF-16" in refusal(baked)


def test_two_sources_of_one_sprite_are_both_named(baked):
    baked.paint("art_src/props/box.PNG", GOLD)
    assert 'art_src/props/box.png: error: the sprite "box" also comes from art_src/props/box.PNG' in refusal(baked)


def test_names_that_differ_only_in_case_are_baked_with_a_warning(project):
    project.paint("art_src/props/Box.png", GOLD)
    assert 'warning: the sprite "box" differs only in letter case from "Box"' in project.run("bake").stderr
    assert (project.colors("props", "Box"), project.colors("props", "box")) == ({GOLD}, {RED})


def test_a_name_that_is_not_utf_8_is_refused_in_valid_json(baked):
    baked.paint(os.fsdecode(b"art_src/props/caf\xe9.png"), GOLD)
    printed = baked.run("bake", "--json", status=1).stdout
    assert "not UTF-8" in printed
    assert r"caf\ufffd.png" in printed


@pytest.mark.parametrize("name", ["page-0.png", "manifest.json", "..journal.new"])
def test_a_link_in_the_output_is_replaced_and_not_written_through(baked, name):
    baked.write("precious.txt", "mine")
    (baked.out / "props" / name).unlink(missing_ok=True)
    (baked.out / "props" / name).symlink_to(baked.root / "precious.txt")
    baked.paint("art_src/props/box.png", GOLD)
    baked.run("bake")
    assert (baked.root / "precious.txt").read_text() == "mine"
    assert not any(path.is_symlink() for path in (baked.out / "props").iterdir())
    assert baked.colors("props", "box") == {GOLD}


def test_nothing_is_written_or_removed_through_a_linked_subfolder(empty):
    shutil.copytree(REPOSITORY / "art_src/characters/scout", empty.root / "art/scout")
    empty.rule("dolls", kind="characters", source="art")
    empty.run("bake")
    elsewhere = (empty.out / "dolls/scout").rename(empty.root / "elsewhere")
    (empty.out / "dolls/scout").symlink_to(elsewhere)
    empty.write("elsewhere/body.png", "mine")
    before = contents(elsewhere)
    assert "a bake writes through none" in refusal(empty)
    empty.run("clean")
    assert contents(elsewhere) == before


@pytest.mark.parametrize("keys", [
    {"sheets": [{"match": "s.png", "cell": "x"}], "settings": [{"match": "s/0", "trim": False}], "exclude": "s/1"},
    {"variants": {"v": {"tint": "zz"}}, "rename": {"s@v": "b"}}])
def test_a_mistake_in_the_rule_brings_no_warning_of_what_it_lost(empty, keys):
    empty.paint("art/s.png", GREEN, (16, 8))
    empty.rule("a", source="art", **keys)
    assert "warning" not in empty.run("bake", status=1).stderr

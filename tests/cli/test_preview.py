"""The files that `preview` writes. tests/preview/ opens them in a browser."""
import contextlib
import re
import shutil

import pytest
from PIL import Image

from previews import atlas_data, handed_over, listed
from project import BLUE, GOLD, GREEN, RED, contents
from watching import until, watching

NO_CHANGES = {"changes": {}, "removed": [], "retimed": [], "renamed": {}, "changed_tilesets": {}}


def shown(project, name, status=0):
    project.run("preview", "-o", "look", status=status)
    return listed(project.root / "look", name), atlas_data(project.root / "look", name)


def test_it_holds_each_sprites_pixels_and_source(project):
    _, props = shown(project, "props")
    assert props["manifest"] == project.manifest("props") and props["kind"] == "sprites"
    assert props["sources"]["box"] == ["art_src/props/box.png"] and props["changes"] == {}
    assert list(Image.open(project.root / "look/props.png").convert("RGBA").getdata()).count(RED) == 64
    before = contents(project.root / "look")
    shown(project, "props")
    assert contents(project.root / "look") == before


def test_it_marks_what_changed_and_keeps_it_through_an_error(project):
    shown(project, "props")
    project.paint("art_src/props/box.png", GOLD)
    project.paint("art_src/props/dot.png", RED, (1, 1))
    changes = shown(project, "props")[1]["changes"]
    assert (changes["box"], changes["dot"]) == ("repainted", "added") and "pole" not in changes

    project.write("rules/props.json", '{\n"kind": "sprite"}')
    entry, props = shown(project, "props", status=1)
    assert entry["failed"] and entry["diagnostics"][0]["line"] == 2 and props["changes"] == changes


def test_an_absolute_source_in_the_project_is_shown_from_its_folder(project):
    project.rule("props", source=str(project.root / "art_src/props"))
    assert shown(project, "props")[1]["sources"]["box"] == ["art_src/props/box.png"]


@pytest.mark.parametrize("is_absolute", [False, True])
def test_it_holds_no_path_of_the_machine(project, tmp_path, is_absolute):
    def check(status):
        messages = project.run("-C", project.root, "preview", "-o", "look", status=status).stderr
        for name, content in contents(project.root / "look").items():
            assert not any(word.encode() in content for word in [tmp_path.name, "Ann", "Smith"]), name
        return messages

    art = f"{tmp_path if is_absolute else '..'}/Ann Smith/art"
    project.paint(f"{art}/gem.png", RED)
    project.rule("props", source=art)
    check(0)
    assert shown(project, "props")[1]["sources"]["gem"] == ["source/gem.png"]

    project.paint(f"{art}/gem.tga", RED)
    project.write(f"{art}/bad.png", "no picture")
    assert "Ann Smith" in check(1)
    assert "source/bad.png" in [one["file"] for one in shown(project, "props", status=1)[0]["diagnostics"]]

    project.rule("props", source=f"{art}/gone")
    project.write("out/units/manifest.json", "mine")
    (project.out / "units/provenance.json").unlink()
    shutil.rmtree(project.cache)
    assert "Ann Smith" in check(1)


def test_it_refuses_a_folder_that_would_be_baked(project):
    assert "would be read as art" in project.run("preview", "-o", "art_src/props/look", status=1).stderr
    assert not (project.root / "art_src/props/look").exists()


def test_the_contact_sheet_is_in_natural_order_and_spells_accents(empty):
    def sheet(*names):
        shutil.rmtree(empty.root / "art", ignore_errors=True)
        for name, color in zip(names, (RED, GOLD)):
            empty.paint(f"art/{name}.png", color)
        empty.rule("things", source="art")
        empty.run("preview", "-o", "look")
        return list(Image.open(empty.root / "look/things.png").convert("RGBA").getdata())

    pixels = sheet("walk_2", "walk_10")
    assert pixels.index(RED) < pixels.index(GOLD)
    assert len({tuple(sheet(name)) for name in ("é", "è", "e", "猫")}) == 4


def test_init_of_the_projects_own_folder_suggests_a_preview_that_works(empty):
    empty.paint("gem.png", RED)
    done = empty.run("init", ".")
    folder = re.search(r"(?:--preview|preview -o) (\S+)", done.stdout + done.stderr)[1]
    empty.run("preview", "-o", folder)


@pytest.fixture
def gems(empty):
    """Twelve sprites on three pages."""
    for number in range(12):
        empty.paint(f"art/gem{number}x.png", (number, 0, 0, 255), (12, 12))
    empty.rule("gems", source="art", atlas={"max_size": 32})
    return empty


def stamps(folder):
    return {path.relative_to(folder).as_posix(): (path.stat().st_ino, path.stat().st_mtime_ns)
            for path in folder.rglob("*.*") if not path.name.startswith(".") and path.name != "pulse.js"}


def assert_as_fresh(project, name):
    """Apart from its marks, the preview is what a first one would be, and holds no other file."""
    shutil.rmtree(project.root / "fresh", ignore_errors=True)
    project.run("preview", "-o", "fresh")
    look, fresh = project.root / "look", project.root / "fresh"
    assert atlas_data(look, name) | NO_CHANGES == atlas_data(fresh, name)
    assert (look / f"{name}.png").read_bytes() == (fresh / f"{name}.png").read_bytes()
    until(lambda: stamps(look).keys() == stamps(fresh).keys())


@pytest.mark.parametrize("watches", [False, True])
def test_a_repaint_writes_one_page_and_no_list(gems, watches):
    look = gems.root / "look"
    with watching(gems, "--preview", "look") if watches else contextlib.nullcontext():
        script = shown(gems, "gems")[0]["file"]
        before = stamps(look)
        gems.paint("art/gem5x.png", GOLD, (12, 12))
        if not watches:
            shown(gems, "gems")
        until(lambda: stamps(look)["data/status.js"] != before["data/status.js"] and len(stamps(look)) == len(before))
        after = stamps(look)
    page, = after.keys() - before.keys()
    file = gems.manifest("gems")["pages"][gems.manifest("gems")["sprites"]["gem5x"]["page"]]["file"]
    assert list(handed_over(look / page)["images"]) == [file] and len(gems.manifest("gems")["pages"]) == 3
    rewritten = {name for name in before.keys() & after.keys() if before[name] != after[name]}
    assert rewritten == {"gems.png", script, script.replace(".js", ".seen"), "data/status.js", "data/written.json"}
    assert atlas_data(look, "gems")["changes"] == {"gem5x": "repainted"}


@pytest.mark.parametrize("atlas", [{}, {"premultiply": True, "page_name": "{hash}"},
                                   {"image": {"format": "webp", "quality": 20}}], ids=str)
def test_a_preview_that_followed_saves_equals_a_fresh_one(gems, atlas):
    def follows(changes, removed=()):
        """The marks of the saves just before may still be there."""
        def is_shown():
            data = atlas_data(look, "gems")
            return (data["changes"].items() >= changes.items() and data["removed"] == list(removed)
                    and data["version"] == listed(look, "gems")["version"] and data["version"] not in versions)

        until(is_shown)
        versions.add(listed(look, "gems")["version"])
        assert_as_fresh(gems, "gems")

    look, versions = gems.root / "look", set()
    gems.rule("gems", source="art", atlas={"max_size": 32} | atlas)
    with watching(gems, "--preview", "look"):
        for name, color in [("gem5x", GOLD), ("gem6x", BLUE), ("gem5x", (5, 0, 0, 255))]:
            gems.paint(f"art/{name}.png", color, (12, 12))
            follows({name: "repainted"})
        gems.paint("art/gem11x.png", GREEN, (5, 30))
        follows({"gem11x": "repainted"})
        gems.paint("art/first.png", GREEN)
        follows({"first": "added"})
        (gems.root / "art/gem3x.png").unlink()
        follows({}, ["gem3x"])


def test_the_contact_sheet_stays_if_no_sprite_on_it_changed(gems):
    shown(gems, "gems")
    before = stamps(gems.root / "look")["gems.png"]
    gems.rule("gems", source="art", atlas={"max_size": 64}, settings=[{"match": "gem1x", "pivot": [0, 1]}])
    assert shown(gems, "gems")[1]["changes"] == {"gem1x": "adjusted"}
    assert stamps(gems.root / "look")["gems.png"] == before
    assert_as_fresh(gems, "gems")


def test_a_lost_part_comes_back_and_the_marks_stay(gems):
    shown(gems, "gems")
    gems.paint("art/gem5x.png", GOLD, (12, 12))
    parts = shown(gems, "gems")[1]["parts"]
    before = contents(gems.root / "look")
    for part in parts:
        (gems.root / "look" / part).unlink()
    shown(gems, "gems")
    assert contents(gems.root / "look") == before


def test_a_preview_of_one_atlas_leaves_the_parts_of_another(project):
    shown(project, "props")
    before = contents(project.root / "look").keys()
    project.run("preview", "units", "-o", "look")
    assert contents(project.root / "look").keys() == before


def test_output_that_a_failed_bake_left_is_shown_and_marks_nothing_later(gems):
    gems.run("bake")
    manifest = gems.out / "gems/manifest.json"
    manifest.write_bytes(manifest.read_bytes().replace(b"\n", b"\r\n"))
    gems.write("art/bad.png", "no picture")
    assert shown(gems, "gems", status=1)[1]["manifest"] == gems.manifest("gems")
    (gems.root / "art/bad.png").unlink()
    assert shown(gems, "gems")[1]["changes"] == {}
    assert_as_fresh(gems, "gems")

"""The files that `preview` writes. tests/preview/ opens them in a browser."""
import json
import re
import shutil

import pytest
from PIL import Image

from project import GOLD, RED, contents


def data(project, file):
    text = (project.root / "look" / file).read_text()
    return json.loads(json.loads(text[text.index("JSON.parse(") + len("JSON.parse("):-len("));\n")]))


def shown(project, name, status=0):
    project.run("preview", "-o", "look", status=status)
    entry, = [atlas for atlas in data(project, "data/status.js")["atlases"] if atlas["name"] == name]
    return entry, entry["file"] and data(project, entry["file"])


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

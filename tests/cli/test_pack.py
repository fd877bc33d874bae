"""Packing a folder with no project."""
import json

import pytest

from project import BLUE, GOLD, RED, REPOSITORY, contents, schema

PROPS = REPOSITORY / "art_src/props"


def sprites_in(folder):
    return sorted(json.loads((folder / "manifest.json").read_text())["sprites"])


@pytest.fixture
def art(empty):
    empty.paint("art/a.png", RED)
    empty.paint("art/b.png", BLUE)
    return empty


@pytest.mark.parametrize("flags, keys", [
    ("", {}),
    ("--max-size 128 --padding 0 --extrude 1 --rotate --bleed --no-indexed --multiple-of 4 --max-pages 50",
     {"atlas": {"max_size": 128, "padding": 0, "extrude": 1, "rotate": True, "bleed": True, "indexed": False,
                "multiple_of": 4, "max_pages": 50}}),
    ("--no-trim --premultiply --power-of-two --image webp --compression fast --scales 1,0.5 --filter smooth",
     {"atlas": {"trim": False, "premultiply": True, "power_of_two": True, "image": "webp", "compression": "fast",
                "scales": [1, 0.5], "filter": "smooth"}}),
    ("--export phaser,godot --export cpp --frame-ms 40 --exclude loot/**",
     {"export": ["phaser", "godot", "cpp"], "frame_ms": 40, "exclude": ["loot/**"]}),
    ("--no-animations --include loot/**", {"animations": False, "include": ["loot/**"]}),
    ("--endings", {"endings": True}),
])
def test_flags_give_what_the_rule_would(empty, flags, keys):
    empty.report("pack", PROPS, "-o", "packed", *flags.split())
    assert [path.name for path in empty.root.iterdir()] == ["packed"]
    empty.rule("props", source=str(PROPS), **keys)
    empty.run("bake")
    packed, baked = contents(empty.root / "packed"), contents(empty.out / "props")
    assert packed.keys() == baked.keys()
    assert [name for name in packed if packed[name] != baked[name]] in ([], ["provenance.json"])


def test_every_atlas_key_has_a_flag(empty):
    said = empty.run("pack", "--help").stdout.replace("--no-", "--")
    keys = schema("rule").schema["properties"]["atlas"]["properties"]
    assert [key for key in keys if "--" + key.replace("_", "-") not in said] == []


def test_only_its_own_files_are_replaced_or_removed(art):
    art.write("game/notes.txt", "mine")
    art.paint("game/page-7.png", GOLD)
    mine = contents(art.root / "game")
    art.run("pack", "art", "-o", "game", "--max-size", "8")
    assert (art.root / "game/page-1.png").exists()
    art.run("pack", "art", "-o", "game")
    after = contents(art.root / "game")
    assert after.keys() - mine.keys() == {"manifest.json", "provenance.json", "page-0.png"}
    assert mine.items() <= after.items()
    assert "up to date" in art.run("pack", "art", "-o", "game").stdout


@pytest.mark.parametrize("name", ["manifest.json", "page-0.png"])
def test_anothers_file_in_the_way_is_kept(art, name):
    art.write(f"game/{name}", '{"name": "my app"}')
    assert "in the way" in art.run("pack", "art", "-o", "game", status=1).stderr
    assert contents(art.root / "game") == {name: b'{"name": "my app"}'}


def test_the_output_may_lie_among_the_art(art):
    for _ in range(2):
        art.run("pack", ".", "-o", "atlas", cwd=art.root / "art")
    assert sprites_in(art.root / "art/atlas") == ["a", "b"]


def test_a_projects_names_mean_nothing(empty):
    empty.paint("out/a.png", RED)
    empty.write("rules/out.json", "broken")
    empty.write("rules/out.lock", "broken")
    empty.run("pack", "out", "-o", "one")
    assert sprites_in(empty.root / "one") == ["a"]
    empty.run("pack", ".", "-o", "two")
    assert "out/a" in sprites_in(empty.root / "two")


@pytest.mark.parametrize("arguments, status, hint", [
    ("art -o x --padding 5000", 2, "--padding: error"),
    ("art -o x --padding wide", 2, '--padding takes a number, not "wide"'),
    ("art -o x --export phasr", 2, 'did you mean "phaser"'),
    ("art -o x --image wepb", 2, 'did you mean "webp"'),
    ("art -o x --frame-ms 0", 1, "--frame-ms: error"),
    ("art -o art/", 2, "own folder"),
    ("art -o x --max-size 4", 1, "art/a.png: error"),
    ("art -o x --bleed --premultiply --strict", 1, "--bleed: warning"),
    ("atr -o x", 1, "no such folder"),
])
def test_a_mistake_names_its_place_and_writes_nothing(art, arguments, status, hint):
    said = art.run("pack", *arguments.split(), status=status).stderr
    assert hint in said
    assert "rules/" not in said
    assert [path.name for path in art.root.iterdir()] == ["art"]
    assert set(contents(art.root / "art")) == {"a.png", "b.png"}

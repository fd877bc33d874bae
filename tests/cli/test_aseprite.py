"""Aseprite files in a rule of kind sprites: names, tags, slices, the choice of layers, and bad files."""
import struct

import pytest

from aseprite_project import CLEAR, ase, bake
from project import BLUE, GOLD, GREEN, RED, REPOSITORY, contents

COLORS = [RED, GREEN, BLUE, GOLD]
SAMPLE = (REPOSITORY / "art_src/aseprite/banner.aseprite").read_bytes()


def film(*chunks, colors=COLORS):
    """An 8x4 canvas with a frame for each colour. They last 10 ms, 20 ms and so on."""
    frames = [[ase.cel(0, [[color]])] for color in colors]
    frames[0][:0] = [ase.layer("art"), *chunks]
    return ase.document((8, 4), *frames, ms=range(10, 10 * len(colors) + 1, 10))


def animations(project):
    return {name: [(frame["sprite"], frame["ms"]) for frame in frames]
            for name, frames in project.manifest("all")["animations"].items()}


def turn(*frames):
    return [(f"a/{frame}", 10 + 10 * frame) for frame in frames]


def test_frames_without_a_tag_are_one_animation(empty):
    empty.write("art/still.ASE", film(colors=[RED]))
    bake(empty, film(), "--strict")
    assert list(empty.manifest("all")["sprites"]) == ["a/0", "a/1", "a/2", "a/3", "still/0"]
    assert animations(empty) == {"a": turn(0, 1, 2, 3)}


def test_directions_are_written_out(empty):
    bake(empty, film(ase.tags(("on", 1, 9, ase.FORWARD), ("back", 0, 2, ase.REVERSE), ("swing", 0, 3, ase.PING_PONG),
                              ("gniws", 1, 3, ase.PING_PONG_REVERSE), ('"é"', 2, 2, ase.PING_PONG))), "--strict")
    assert animations(empty) == {"a/on": turn(1, 2, 3), "a/back": turn(2, 1, 0), "a/swing": turn(0, 1, 2, 3, 2, 1),
                                 "a/gniws": turn(3, 2, 1, 2), 'a/"é"': turn(2)}


@pytest.mark.parametrize("tag, words", [(("run", 2, 3, 0), 'several tags are named "run"'), (("", 0, 1, 0), "no name"),
                                        (("late", 7, 8, 0), '"late" has no frame')])
def test_a_tag_that_gives_no_animation_is_a_warning(empty, tag, words):
    bake(empty, film(ase.tags(("run", 0, 1, 0), tag)))
    assert words in empty.run("bake").stderr
    assert animations(empty) == {"a/run": turn(0, 1)}


def test_slices_give_pivots_and_borders_unless_the_rule_does(empty):
    file = film(ase.slice_keys("hitbox", (0, 0, 0, 2, 2)),
                ase.slice_keys("Origin", (1, 2, 1, 4, 3, 2, 3), (2, 0, 0, 0, 0, 0, 0), (3, 0, 0, 1, 1, 2, 1),
                               pivot=True),
                ase.slice_keys("panel", (2, 1, 0, 7, 4, 1, 1, 3, 9), center=True),
                ase.slice_keys("hand", (3, 0, 0, 1, 1, 0, 0), pivot=True))

    def found():
        return [(entry.get("pivot"), entry.get("borders")) for entry in empty.manifest("all")["sprites"].values()]

    bake(empty, file, "--strict")
    assert found() == [(None, None), ([0.5, 1], None), (None, [2, 1, 3, 0]), ([0.25, 0.25], [2, 1, 3, 0])]
    bake(empty, file, settings=[{"match": "a/3", "pivot": [1, 0], "frame_ms": 7}])
    assert found()[3] == ([1, 0], [2, 1, 3, 0])
    assert animations(empty)["a"] == turn(0, 1, 2) + [("a/3", 7)]


def dressed():
    """Each of the layers skin, scar, hat and sketch has a pixel of its own."""
    return ase.document((4, 1), [
        ase.layer("body", kind=ase.GROUP), ase.layer("skin", level=1), ase.layer("scar", ase.HIDDEN, level=1),
        ase.layer("hat"), ase.layer("sketch", ase.HIDDEN),
        *[ase.cel(x + 1, [[color]], (x, 0)) for x, color in enumerate(COLORS)]])


def test_a_rule_chooses_layers(empty):
    for layers, drawn in [([], "x.x."), ({"only": "body"}, "x..."), ({"only": "body/*"}, "xx.."),
                          ({"only": ["sketch", "hat"]}, "..xx"), ({"show": "scar"}, "xxx."), ({"hide": "body"}, "..x."),
                          ({"only": "s*", "hide": "skin"}, ".x.x"),
                          ([{"hide": "skin"}, {"match": "a", "hide": "hat"}], "x...")]:
        bake(empty, dressed(), "--strict", layers=layers)
        assert empty.pixels("all", "a/0") == [color if mark == "x" else CLEAR for color, mark in zip(COLORS, drawn)]


@pytest.mark.parametrize("layers, status, words", [
    ({"hide": "hut"}, 0, '"hut" matches no layer'), ({"match": "b", "hide": "hat"}, 0, "matches no layered file"),
    ({"olny": "hat"}, 1, 'did you mean "only"'), (["hat"], 1, '{"only": ')])
def test_mistakes_in_the_choice_of_layers(empty, layers, status, words):
    bake(empty, dressed())
    empty.rule("all", source="art", layers=layers)
    assert words in empty.run("bake", status=status).stderr


def test_an_edit_to_one_frame_remakes_one_sprite(empty):
    empty.write("art/b.ase", SAMPLE)
    bake(empty, film(), "--strict")
    report = bake(empty, film(colors=[RED, GREEN, (1, 2, 3, 255), GOLD]))
    assert report["invalidated"] == 1
    assert empty.pixels("all", "a/2")[0] == (1, 2, 3, 255)
    warm = contents(empty.out)
    empty.run("bake", "--out", "cold", "--cache", "cold-cache")
    assert contents(empty.root / "cold") == warm


def refusals(project, files):
    for name, file in files.items():
        project.write(f"art/{name}.ase", file)
    project.rule("all", source="art")
    report = project.report("bake", status=1)
    return {found["file"][4:-4]: found["message"] for found in report["diagnostics"] if found["severity"] == "error"}


def test_every_prefix_of_a_file_is_refused(empty):
    file = film(ase.palette(COLORS), ase.tags(("run", 0, 1, 0)), ase.slice_keys("box", (0, 0, 0, 2, 2)))
    prefixes = {str(size): file[:size] for size in range(len(file))}
    found = refusals(empty, prefixes)
    assert found.keys() == prefixes.keys()
    assert found.pop("0") == "this file is empty"
    assert all("is damaged" in message for message in found.values())


def test_bad_files_are_refused_with_their_cause(empty):
    def with_cel(kind, body, layer=0):
        return ase.document((8, 8), [ase.layer("a"), ase.any_cel(layer, kind, body)])

    tilemap = [ase.layer("map", kind=ase.TILEMAP), ase.tilemap_cel(1, [[1]])]
    layers = [ase.layer("a") for _ in range(40)]
    layers += [ase.any_cel(i, 2, struct.pack("<HH", 8192, 8192)) for i in range(40)]
    files = {
        "not an Aseprite file": b"\x89PNG\r\n\x1a\n" + bytes(200),
        "Adobe swatch": b"ASEF" + bytes(200),
        "24 bits": ase.document((1, 1), [], bits=24),
        "60000": ase.document((60000, 60000), []),
        "frames are past the limit": ase.document((8192, 8192), *[[]] * 5),
        "cels are past the limit": ase.document((1, 1), layers),
        "a cel is past the limit": with_cel(2, struct.pack("<HH", 20000, 20000)),
        "4,096 layers": film(*[ase.layer("a")] * 4096),
        "nested past the limit": film(*[ase.layer("g", kind=ase.GROUP, level=level) for level in range(300)]),
        "tags are past the limit": ase.document((1, 1), [ase.tags(*[("t", 0, 999, 0)] * 2001)], *[[]] * 999),
        "fewer pixels": with_cel(2, struct.pack("<HH", 8000, 8000) + bytes(9)),
        "cannot be decompressed": with_cel(2, struct.pack("<HH", 2, 2) + bytes(9)),
        "linked to one that is not there": with_cel(1, bytes(2)),
        "no layer of its type": with_cel(0, bytes(4), layer=5),
        "unknown type": with_cel(9, bytes(4)),
        "has no group": film(ase.layer("stray", level=1)),
        "unknown direction": film(ase.tags(("t", 0, 0, 4))),
        "not UTF-8": film(ase.tags(("\udcff", 0, 0, 0))),
        "has no tileset": film(*tilemap),
        "in another file": film(ase.tileset([[[RED]]], external=True), *tilemap)}
    found = refusals(empty, files)
    assert {words: found.get(words) for words in files if words not in found.get(words, "")} == {}

"""SVG files, which resvg draws."""
import gzip
import json
import os
import shutil

import numpy as np
import pytest

from paintings import flat, install_font
from project import BLUE, GREEN, RED, contents
from watching import until, watching

BAR = '<rect x="0.5" y="1" width="3" height="2" fill="#c82828"/>'


def svg(body=BAR, root='width="8" height="8"', head=""):
    return f'{head}<svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink" {root}>{body}</svg>'


def bake(project, files, status=0, env=None, **keys):
    for name, content in files.items():
        project.write(f"art/{name}", content)
    project.rule("a", source="art", **keys)
    return project.run("bake", "--strict", status=status, env=env).stderr


def stand_in(project, script):
    """An environment in which `resvg` is a shell script. $REAL is the real one."""
    project.write("bin/resvg", f"#!/bin/sh\n{script}\n")
    (project.root / "bin/resvg").chmod(0o755)
    return {"PATH": f"{project.root}/bin:{os.environ['PATH']}", "REAL": shutil.which("resvg")}


def test_each_scale_is_drawn_anew_with_its_settings(empty):
    bake(empty, {"bar.svg": svg(), "big.svg": svg()}, atlas={"scales": [1, 2]}, settings=[{"match": "big", "scale": 4}],
         variants={"lined": {"swap": {"#c82828": "#3246c8"}, "outline": {"color": "#28a03c", "corners": True}}})
    assert len(empty.colors("a", "bar")) == 2
    assert np.array_equal(empty.stored("a/2x", "bar"), flat(RED, (6, 4)))
    assert np.array_equal(empty.stored("a/2x", "big"), flat(RED, (24, 16)))
    lined = flat(GREEN, (10, 8))
    lined[2:-2, 2:-2] = BLUE
    assert np.array_equal(empty.stored("a/2x", "bar@lined"), lined)


def test_the_cells_of_a_sheet_are_drawn_anew(empty):
    body = BAR + '<rect x="5.5" y="0.5" width="1" height="1" fill="#3246c8"/>'
    bake(empty, {"s.svg": svg(body, 'width="9" height="4"')}, atlas={"scales": [1, 2]},
         sheets=[{"match": "s", "cell": 4, "spacing": 1}])
    assert empty.colors("a/2x", "s/0") == {RED} and empty.colors("a/2x", "s/1") == {BLUE}
    assert empty.manifest("a/2x")["sprites"]["s/1"]["offset"] == [1, 1]


@pytest.mark.parametrize("root, size", [
    ('viewBox="5 5 10,20"', [10, 20]), ('width="100%" height="100%" viewBox="0 0 3 4"', [3, 4]),
    ('width="20px" viewBox="0 0 2 1"', [20, 10]), ('width="0.5in" height="9pt"', [48, 12]),
    ('width="10.4" height="2.6"', [10, 3]),
])
def test_the_size_is_a_browsers(empty, root, size):
    bake(empty, {"s.svg": svg('<rect width="99" height="99"/>', root)})
    assert np.array_equal(empty.stored("a", "s"), flat((0, 0, 0, 255), size))


def test_files_as_editors_save_them_give_one_picture(empty):
    entity = '<?xml version="1.0"?>\n<!DOCTYPE svg [<!ENTITY red "#c82828">]>\n<!-- é -->'
    bake(empty, {"plain.svg": svg(), "packed.svgz": gzip.compress(svg().encode()),
                 "wide.svg": svg().encode("utf-16"), "marked.SVG": "\ufeff" + svg(f"\r\n{BAR}\r\n"),
                 "entity.svg": svg(BAR.replace("#c82828", "&red;"), head=entity),
                 "quoted.svg": svg(f"<a x:href='https://example.org' id='\"'>{BAR}</a>"),
                 "latin.svg": svg(f"<title>é</title>{BAR}",
                                  head='<?xml version="1.0" encoding="ISO-8859-1"?>').encode("latin-1")})
    sprites = empty.manifest("a")["sprites"]
    assert len(sprites) == 7 and all(sprite == sprites["plain"] for sprite in sprites.values())


def test_a_linked_image_is_tracked(empty):
    empty.paint("art/a b.png", RED)
    bake(empty, {"ui/s.svg": svg('<image x:href="../a%20b.png" width="8" height="8"/>')})
    assert empty.colors("a", "ui/s") == {RED}
    with watching(empty):
        empty.paint("art/a b.png", BLUE)
        until(lambda: empty.colors("a", "ui/s") == {BLUE})


@pytest.mark.parametrize("content, fault", [
    (svg('<image href="../secret.png"/>'), '"../secret.png", which lies outside'),
    (svg('<image href="%2e%2e/secret.png"/>'), "which lies outside"),
    (svg('<image href="&#46;&#46;/secret.png"/>'), "which is no image file among"),
    (svg('<image href="/secret.png"/>'), '"/secret.png"'),
    (svg('<image href="https://example.org/a.png"/>'), '"https://example.org/a.png"'),
    (svg('<image href="gone.png"/>'), "which is not there"),
    (svg('<use href="other.svg#a"/>'), '"other.svg#a"'),
    (svg("<style>@import 'a.css';</style>"), '"a.css"'),
    (svg('<rect fill="url(other.svg#a)"/>'), '"other.svg#a"'),
    (svg("&more;", head="<!DOCTYPE svg [<!ENTITY more '<image href=\"../secret.png\"/>'>]>"), "in an entity"),
    (svg("<foreignObject/>"), "only a browser can draw"),
    (svg('<text y="7">Hi</text>'), "no font under the rule's source"),
    (svg(root=""), "has no size"),
    (svg(root='width="99999" height="9"'), "past the limit"),
    (svg("<g>" * 300 + "</g>" * 300), "nests deeper"),
    (svg("<g>"), "damaged"),
    (svg("<g id='&nothing;'/>"), "resvg cannot draw"),
], ids=lambda value: value[-40:])
def test_what_cannot_be_drawn_from_tracked_files_is_refused(empty, content, fault):
    empty.paint("secret.png", RED)
    message = bake(empty, {"s.svg": content}, status=1)
    assert "art/s.svg: error: " in message and fault in message


def test_what_resvg_leaves_out_is_a_warning_warm_and_cold(empty):
    for files in {"s.svg": svg('<rect width="4" height="4" fill="var(--ink)"/>')}, {}:
        assert "art/s.svg: warning: resvg left something out" in bake(empty, files, status=1)


def test_text_takes_the_fonts_under_the_source_and_no_others(empty):
    install_font(empty, "art/fonts/Sans.ttf")
    bake(empty, {"named.svg": svg('<text y="7" font-size="8" font-family="DejaVu Sans">H</text>'),
                 "plain.svg": svg('<text y="7" font-size="8">H</text>')})
    assert empty.pixels("a", "named") == empty.pixels("a", "plain") != []
    assert "source/fonts/Sans.ttf" in (empty.out / "a/provenance.json").read_text()
    other = svg('<text y="7" font-family="DejaVu Serif">H</text>')
    assert "DejaVu Serif" in bake(empty, {"plain.svg": other}, status=1)


def test_drawings_are_cached_and_the_version_is_an_input(empty):
    def runs(version):
        env = stand_in(empty, f'[ "$1" = --version ] && exec echo {version}\necho >>runs; exec "$REAL" "$@"')
        empty.write("runs", "")
        bake(empty, {}, env=env, atlas={"scales": [1, 2]})
        assert json.loads((empty.out / "a/provenance.json").read_text())["versions"]["resvg"] == version
        return len((empty.root / "runs").read_text())

    empty.write("art/s.svg", svg())
    assert runs("1.0") == 2
    empty.paint("art/gem.png", BLUE)
    assert (runs("1.0"), runs("1.1")) == (0, 2)


def test_line_ends_change_no_byte_and_the_depfile_names_no_program(empty):
    bake(empty, {"s.svg": svg(f"\n{BAR}\n")})
    before = contents(empty.out)
    bake(empty, {"s.svg": svg(f"\r\n{BAR}\r\n")})
    assert contents(empty.out) == before
    empty.run("bake", "--stamp", "stamp", "--depfile", "deps")
    assert "resvg" not in (empty.root / "deps").read_text()
    empty.run("verify", "--strict")


def test_without_resvg_the_error_says_where_to_get_it_and_an_export_needs_none(empty):
    assert "github.com/linebender/resvg" in bake(empty, {"s.svg": svg()}, status=1, env={"PATH": ""})
    empty.paint("art/s.png", RED)
    bake(empty, {}, env={"PATH": ""})


def test_a_drawing_that_never_ends_is_stopped(empty):
    env = stand_in(empty, '[ "$1" = --version ] && exec echo 1\nexec sleep 600')
    assert "art/s.svg: error: drawing this SVG file took longer" in bake(empty, {"s.svg": svg()}, status=1, env=env)

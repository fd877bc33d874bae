"""The list of atlases, the problems, and the refresh under `watch --preview`."""
import shutil
import subprocess
import time

import pytest

from project import GREEN, RED, TIMEOUT


@pytest.fixture
def two(empty):
    for name in ("loot", "units"):
        empty.rule(name, source=f"art/{name}")
        empty.paint(f"art/{name}/first.png", RED)
    return empty


@pytest.fixture
def watch(two, tab):
    """The tab, on the page of a running `watch --preview`."""
    for number in range(120):
        two.paint(f"art/units/orc{number}a.png", RED)
    with two.start("watch", "--preview", "preview", stderr=subprocess.DEVNULL) as process:
        deadline = time.monotonic() + TIMEOUT
        while not all((two.root / "preview" / file).exists() for file in ("index.html", "data/status.js")):
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.02)
        tab.open(two.root / "preview", atlas="units")
        tab.wait("$$('.exhibit').length")
        yield tab


def test_keys_choose_the_atlas_and_the_background(two, preview):
    tab = preview(two)
    assert tab.texts("#atlases span") == ["loot", "units"]
    tab.press("]")
    tab.wait("$('#view').dataset.atlas == 'units'")
    backgrounds = set()
    for _ in range(3):
        backgrounds.add(tab.run("getComputedStyle($('canvas')).background"))
        tab.press("b")
    assert len(backgrounds) == 3


def test_an_error_is_shown_with_its_place(two, preview):
    two.write("rules/units.json", '{"kind": "sprites",\n"source": "art/units",\n"frame_ms": "<i>"}')
    tab = preview(two, status=1, atlas="units")
    assert tab.texts("#problems .error code")[0].startswith("rules/units.json:3:")
    assert tab.texts("#atlases .badge") == ["failed"]
    assert tab.texts("#view") == ["This atlas has not been baked yet."]


def test_a_page_without_its_data_says_so(two, preview):
    tab = preview(two)
    shutil.rmtree(two.root / "preview/data")
    tab.open(two.root / "preview")
    assert "Copy the whole folder" in tab.texts("#view")[0]


def test_a_save_is_marked_and_the_page_keeps_its_place(two, watch):
    watch.press("+", "/", *"orc", "Enter", "End", "/")
    place = ("[$('.shelf').scrollTop, $('.zoom output').value, document.activeElement.value,"
             " document.activeElement.selectionStart, $('[aria-selected=true]').title]")
    before = watch.run(place)
    assert before[0] > 0 and before[2:] == ["orc", 3, "orc119a"]
    two.paint("art/units/orc119a.png", GREEN)
    watch.wait("$('.exhibit.repainted')?.title == 'orc119a'")
    assert watch.run(place) == before


def test_an_error_comes_and_goes_over_the_last_good_bake(two, watch):
    two.write("art/units/first.png", b"\x89PNG")
    watch.wait("$('#problems').textContent.includes('art/units/first.png')")
    assert watch.run("$$('.exhibit').length") > 0
    two.paint("art/units/first.png", GREEN)
    watch.wait("$('#problems').hidden")

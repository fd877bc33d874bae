"""The list of atlases, the problems, and the refresh under `watch --preview`."""
import shutil
import signal

import pytest

from project import GREEN, RED


@pytest.fixture
def two(empty):
    for name in ("loot", "units"):
        empty.rule(name, source=f"art/{name}")
        empty.paint(f"art/{name}/first.png", RED)
    return empty


@pytest.fixture
def watch(two, tab, watching):
    """The tab, on the page of a running `watch --preview`."""
    for number in range(120):
        two.paint(f"art/units/orc{number}a.png", RED)
    with watching(two, atlas="units"):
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


def test_a_repaint_loads_only_its_page(two, tab, watching):
    with watching(two):
        tab.wait("$$('.exhibit').length")
        tab.run("void (spritebake.part = ((part) => (data) => {"
                " (window.loaded ??= []).push(...Object.keys(data)); part(data); })(spritebake.part))")
        two.paint("art/loot/first.png", GREEN)
        tab.wait("$$('#changes .repainted').length")
        assert tab.run("window.loaded") == ["images"]


def test_an_error_comes_and_goes_over_the_last_good_bake(two, watch):
    two.write("art/units/first.png", b"\x89PNG")
    watch.wait("$('#problems').textContent.includes('art/units/first.png')")
    assert watch.run("$$('.exhibit').length") > 0
    two.paint("art/units/first.png", GREEN)
    watch.wait("$('#problems').hidden")


def test_the_page_says_when_it_is_a_snapshot(two, tab, watching):
    with watching(two) as process:
        tab.wait("$('#live').textContent == 'Follows every save'")
        shutil.copytree(two.root / "preview", two.root / "copy", ignore=shutil.ignore_patterns(".*"))
        process.send_signal(signal.SIGINT)
        tab.wait("$('#live').textContent.includes('snapshot')")
    tab.open(two.root / "copy")
    assert "snapshot" in tab.wait("$('#live').textContent")


def test_it_keeps_following_after_a_preview_into_its_folder(two, watch):
    two.run("preview", "-o", "preview")
    two.paint("art/units/first.png", GREEN)
    watch.wait("$('.exhibit.repainted')?.title == 'first'")
    watch.wait("$('#live').textContent == 'Follows every save'")


def test_watch_on_a_broken_rule_shows_the_last_good_bake(two, tab, watching):
    two.run("bake")
    two.write("rules/loot.json", "{")
    with watching(two, atlas="loot"):
        assert tab.texts(".exhibit .name") == ["first"]
        assert "last good bake" in tab.texts("#problems")[0]


def test_each_kind_of_change_is_named_and_moves_are_not(two, preview):
    for name in ("gone", "pinned", "walk_1", "walk_2"):
        two.paint(f"art/loot/{name}.png", (len(name), ord(name[-1]), 0, 255))
    preview(two)
    two.paint("art/loot/first.png", RED, (40, 40))
    (two.root / "art/loot/gone.png").unlink()
    two.rule("loot", source="art/loot", frame_ms=50, settings=[{"match": "pinned", "pivot": [0, 1]}])
    tab = preview(two)
    assert tab.texts("#changes p") == ["repaintedfirst", "adjustedpinned", "retimedwalk", "removedgone"]
    assert tab.texts(".exhibit .badge") == ["retimed", "repainted", "adjusted"]
    tab.press("2")
    tab.wait("$('#view').dataset.view == 'pages'")
    tab.run("$('#changes .adjusted button').click()")
    assert tab.texts(".panel h3") == ["pinned adjusted"]


def test_it_follows_art_that_moves_and_a_rule_that_goes(two, watch):
    (two.root / "art/units").rename(two.root / "art/army")
    two.rule("units", source="art/army")
    watch.wait("$('.sources code')?.textContent == 'art/army/first.png'")
    (two.root / "rules/loot.json").unlink()
    watch.wait("$$('#atlases button').length == 1")
    assert not (two.root / "preview/loot.png").exists()
    assert len(list((two.root / "preview/data").glob("*.seen"))) == 1


def test_keys_work_at_once_and_the_selection_stays(two, watch):
    watch.press("ArrowRight", "ArrowRight")
    selected = "$('[aria-selected=true]').title"
    assert watch.run(selected) == "orc1a"
    watch.press("/", *"77", "Escape", "+")
    assert watch.run(selected) == "orc1a" and watch.texts(".tally") == ["121 of 121"]
    watch.press("/", *"77", "Enter", "Escape")
    assert watch.run(selected) == "orc77a" and watch.texts(".tally") == ["121 of 121"]
    watch.reload()
    assert watch.run(selected) == "orc77a"


def test_the_panel_keeps_its_scroll(two, tab, watching):
    for number in range(60):
        two.paint(f"art/loot/spin_{number}.png", RED)
    with watching(two):
        tab.run("$('.panel').scrollTop = 300")
        tab.press("+")
        two.paint("art/loot/first.png", GREEN)
        tab.wait("$$('#changes .repainted').length")
        assert tab.run("$('.panel').scrollTop") == 300


def test_the_scale_on_show_is_named(two, preview):
    two.rule("loot", source="art/loot", atlas={"scales": [0.5, 1]})
    assert preview(two).texts("#summary")[0].endswith("scale 0.5, the first of 2")

"""The page keeps the user's place, and says truly what changed."""
import time

import pytest

from project import BLUE, GREEN, RED, noise
from test_views import choose, labels

SELECTED = "$('[aria-selected=true]')"


@pytest.fixture
def orcs(empty):
    for number in range(150):
        empty.save(f"art/orcs/orc{number}x.png", noise((8, 8), number))
    empty.rule("units", source="art")
    return empty


def test_a_renamed_sprite_stays_selected_and_a_folder_above_moves_nothing(orcs, tab, watching):
    place = f"[{SELECTED}?.title, {SELECTED}?.getBoundingClientRect().top - $('.shelf').getBoundingClientRect().top]"
    with watching(orcs):
        tab.wait("$$('.exhibit').length")
        tab.press("/", *"orc90x", "Enter", "Escape")
        _, top = tab.run(place)
        (orcs.root / "art/orcs/orc90x.png").rename(orcs.root / "art/orcs/zog.png")
        tab.wait(f"{SELECTED}?.title == 'orcs/zog'")
        tab.press("ArrowUp", "ArrowUp", "ArrowUp", "ArrowUp", "ArrowUp", "ArrowUp")
        before = tab.run(place)
        for number in range(40):
            orcs.paint(f".elves/elf{number}x.png", GREEN)
        (orcs.root / ".elves").rename(orcs.root / "art/elves")
        tab.wait("$('.tally').textContent == '190 of 190'")
        assert tab.run(place) == before and top > 0


def test_a_whole_name_finds_that_sprite(empty, preview):
    for name in "grunt", "grunt-attack_1", "grunt-attack_2":
        empty.paint(f"art/orcs/{name}.png", RED)
    empty.rule("units", source="art")
    tab = preview(empty)
    tab.press("/", *"orcs/grunt", "Enter")
    assert tab.texts(".panel h3") == ["orcs/grunt "]


def test_the_keys_work_after_leaving_a_button_of_another_view(orcs, preview):
    tab = preview(orcs, view="pages")
    tab.run("$$('.largest button')[1].focus()")
    tab.press("1")
    tab.wait("$('#view').dataset.view == 'sprites'")
    tab.press("End")
    assert tab.run(f"{SELECTED}.title") == "orcs/orc149x"


def test_every_change_can_be_read(orcs, preview):
    preview(orcs)
    for number in range(1, 20):
        orcs.paint(f"art/orcs/orc{number}x.png", BLUE)
    (orcs.root / "art/orcs/orc0x.png").unlink()
    tab = preview(orcs)
    tab.run("$$('#changes button').at(-1).click()")
    assert len(tab.texts("#changes .repainted button")) == 19 and tab.texts("#changes s") == ["orcs/orc0x"]
    assert tab.run("$$('#changes p > *').every((name) => name.getBoundingClientRect().right <= innerWidth)")


def test_a_new_frame_retimes_and_premultiplying_repaints_nothing(empty, preview):
    for number in 1, 2:
        empty.paint(f"art/run_{number}.png", (200, 90, 30 * number, 100))
    empty.rule("units", source="art")
    preview(empty)
    empty.paint("art/run_3.png", GREEN)
    empty.rule("units", source="art", atlas={"premultiply": True})
    tab = preview(empty)
    assert tab.texts("#changes p") == ["addedrun_3", "retimedrun"]
    assert tab.texts(".exhibit .badge") == ["retimed", "added"]


def test_saves_in_quick_succession_are_marked_together(orcs, tab, watching):
    with watching(orcs):
        for attempt in range(20):
            times = [time.monotonic()]
            for number in range(5):
                orcs.paint(f"art/orcs/orc{5 * attempt + number}x.png", BLUE)
                tab.wait(f"$('#changes').textContent.includes('orc{5 * attempt + number}x')")
                times.append(time.monotonic())
            # On a busy machine the saves may have been too far apart to count as one export.
            if all(later - earlier < 2 for earlier, later in zip(times, times[2:])):
                break
            time.sleep(2)  # This pause ends the export, so that its names do not crowd out those of the next attempt.
        assert {f"orcs/orc{5 * attempt + number}x" for number in range(5)} <= set(tab.texts("#changes button"))


def test_a_repainted_map_or_tileset_is_marked_and_has_its_sources(empty, preview):
    for name in "gem", "gem_n", "tiles", "tiles_n":
        empty.paint(f"art/{name}.png", RED)
    empty.rule("level", source="art", maps={"normal": {"suffix": "_n"}},
               sheets=[{"match": "tiles.png", "cell": 4, "tileset": True}])
    preview(empty)
    for name in "gem_n", "tiles_n":
        empty.paint(f"art/{name}.png", BLUE)
    tab = preview(empty)
    assert tab.texts("#changes button") == ["gem", "tiles"]
    assert tab.texts(".sources code") == ["art/gem.png", "art/gem_n.png"]
    tab.run("$$('#changes button')[1].click()")
    assert labels(tab, "#view .repainted:is(canvas)") == ["tiles"] and "art/tiles_n.png " in tab.texts(".sources code")


def test_a_preview_that_was_moved_is_still_the_projects(orcs, tab):
    orcs.run("preview", "-o", "preview")
    (orcs.root / "site").mkdir()
    (orcs.root / "preview").rename(orcs.root / "site/art")
    orcs.paint("art/orcs/orc0x.png", BLUE)
    orcs.run("preview", "-o", "site/art")
    tab.open(orcs.root / "site/art")
    assert tab.texts("#changes button") == ["orcs/orc0x"]


def test_a_reload_keeps_the_background(orcs, preview):
    tab = preview(orcs)
    tab.press("b", "b")
    tab.reload()
    assert tab.run("[$('#background').value, document.body.dataset.background]") == ["dark", "dark"]


def test_a_very_wide_sprite_is_shown_whole(empty, preview):
    empty.paint("art/rope.png", RED, (8000, 400))
    empty.rule("units", source="art", atlas={"oversize": "own_page"})
    tab = preview(empty)
    alpha = "((canvas) => canvas.getContext('2d').getImageData(0, canvas.height >> 1, canvas.width, 1).data)"
    row = tab.run(f"[...{alpha}($('.panel canvas'))].filter((_, at) => at % 4 == 3)")
    assert row[0] == row[-1] == 0 and max(row) == 255


def test_each_size_of_a_texture_has_its_own_zoom(empty, preview):
    empty.write("art/sea.json", '{"color": "#3050c0"}')
    empty.rule("ground", "textures", source="art", sizes={"small": [8, 8], "big": [400, 400]})
    tab = preview(empty, view="textures")
    tab.press("+")
    small = tab.texts(".zoom output")
    choose(tab, {"Size": "big"})
    assert tab.texts(".zoom output") == ["1×"] != small
    choose(tab, {"Size": "small"})
    assert tab.texts(".zoom output") == small

"""examples/web-game, with the packed tarball: built, served and played in Chromium."""
import json
import shutil
import subprocess

import numpy
import pytest
from PIL import Image

from awkward import snippet
from devtools import open_chromium
from playing import decoded, eventually, replace, serving
from project import REPOSITORY, TIMEOUT

EXAMPLE = "examples/web-game"
WELL = "art_src/props/village/well.png"
# Where the game stands the middle of the well's lower edge.
WELL_FOOT = (150, 100)
OVERLAY = "document.querySelector('vite-error-overlay')"


@pytest.fixture(scope="module")
def checkout(node_modules, tmp_path_factory):
    """The parts of the repository that the example uses."""
    root = tmp_path_factory.mktemp("example")
    for folder in (EXAMPLE, "rules", "art_src"):
        shutil.copytree(REPOSITORY / folder, root / folder, ignore=shutil.ignore_patterns("node_modules", "dist"))
    return root


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    with open_chromium(tmp_path_factory.mktemp("chromium")) as opened:
        yield opened


@pytest.fixture
def tab(chromium):
    """An exception in the page fails the test."""
    chromium.errors.clear()
    yield chromium
    chromium.visit("about:blank")
    assert not chromium.errors


@pytest.fixture(scope="module")
def dev_server(node_modules, checkout):
    with serving(node_modules, checkout / EXAMPLE, "dev") as address:
        yield address


def assert_shows_the_well(tab, well):
    """The screen has every opaque pixel of it. The page shows the canvas at twice its size."""
    box = tab.run("$('canvas').getBoundingClientRect().toJSON()")
    screen = numpy.asarray(decoded(tab.call("Page.captureScreenshot")["data"]))
    left = round(box["x"]) + 2 * WELL_FOOT[0] - well.width
    top = round(box["y"]) + 2 * (WELL_FOOT[1] - well.height)
    shown, wanted = screen[top:top + 2 * well.height:2, left:left + 2 * well.width:2], numpy.asarray(well)
    is_opaque = wanted[..., 3] == 255
    assert is_opaque.any() and (shown[is_opaque] == wanted[is_opaque]).all()


def start_and_earn_a_coin(tab, address, checkout):
    """A coin lies east of the knight. Returns the coins that he has when he stands still again."""
    tab.visit(address)
    eventually(lambda: assert_shows_the_well(tab, Image.open(checkout / WELL).convert("RGBA")))
    key = {"key": "ArrowRight", "code": "ArrowRight"}
    tab.call("Input.dispatchKeyEvent", type="keyDown", **key)
    tab.wait("$('#coins').value > 0")
    tab.call("Input.dispatchKeyEvent", type="keyUp", **key)
    return tab.run("new Promise(requestAnimationFrame).then(() => document.querySelector('#coins').value)")


def test_the_example_pins_the_versions_that_are_tested():
    example = json.loads((REPOSITORY / EXAMPLE / "package.json").read_text())
    tested = json.loads((REPOSITORY / "npm/package.json").read_text())["devDependencies"]
    assert {**example["dependencies"], **example["devDependencies"]}.items() <= tested.items()


def test_the_built_game_is_played_and_only_wrong_names_fail_the_type_check(node_modules, checkout, tab):
    """The manual's snippets are checked along with the game."""
    folder = checkout / EXAMPLE
    for engine in ["pixi", "phaser"]:
        (folder / f"src/manual-{engine}.ts").write_text(snippet(f"engines/{engine}.md", "ts"))
    (folder / "src/typo.ts").write_text("""
        import { loadAtlas as loadIntoPhaser } from "spritebake/phaser";
        import { loadAtlas } from "spritebake/pixi";
        import props from "spritebake:props";
        void loadAtlas(null!, props).then((atlas) => [atlas.texture("loot/gen"), atlas.animation("loot/gem")]);
        const atlas = loadIntoPhaser(null!, "props", props);
        [atlas.frame("loot/gem"), atlas.frame("loot/gen"), atlas.animation("loot/coin"), atlas.animation("loot/gem")];
    """)
    done = subprocess.run(["npm", "run", "build"], cwd=folder, capture_output=True, text=True, timeout=2 * TIMEOUT)
    errors = [line for line in done.stdout.splitlines() if "error TS" in line]
    assert done.returncode != 0 and len(errors) == 4, done.stdout + done.stderr
    assert all(line.startswith("src/typo.ts") and "not assignable" in line for line in errors), errors

    with serving(node_modules, folder, "preview") as address:
        assert int(start_and_earn_a_coin(tab, address, checkout)) > 0


def test_a_saved_sprite_shows_in_the_running_game_which_keeps_its_state(checkout, dev_server, tab):
    coins = start_and_earn_a_coin(tab, dev_server, checkout)
    well = Image.open(checkout / WELL).convert("RGBA")
    red, green, blue, alpha = well.split()
    # The first keeps its place on the page. The second is smaller, so the page is laid out again.
    for saved in [Image.merge("RGBA", (blue, red, green, alpha)), well.crop((8, 20, 40, 56))]:
        replace(checkout / WELL, saved)
        eventually(lambda: assert_shows_the_well(tab, saved))
        assert tab.run("$('#coins').value") == coins


def test_a_broken_rule_shows_in_the_overlay_until_it_is_mended(checkout, dev_server, tab):
    coins = start_and_earn_a_coin(tab, dev_server, checkout)
    rule = checkout / "rules/props.json"
    mended = rule.read_text()
    replace(rule, '{\n  "kind": "sprites",\n  "source": "art_src/props",\n  "atlas": {"paddin": 2}\n}\n')
    shown = tab.wait(f"{OVERLAY}?.shadowRoot.querySelector('.window').innerText")
    assert "rules/props.json:4:" in shown and '"padding"' in shown

    well = Image.open(checkout / WELL).convert("RGBA").transpose(Image.FLIP_TOP_BOTTOM)
    replace(checkout / WELL, well)
    replace(rule, mended)
    tab.wait(f"!{OVERLAY}")
    eventually(lambda: assert_shows_the_well(tab, well))
    assert tab.run("$('#coins').value") == coins


def test_the_player_dresses_the_knight_and_chooses_a_team(checkout, dev_server, tab):
    def colors():
        return {color[:3] for _, color in decoded(tab.call("Page.captureScreenshot")["data"]).getcolors(1 << 20)}

    def choose(selector, value):
        tab.run(f"""{{ const control = $("{selector}"); control.value = "{value}";
                      control.dispatchEvent(new Event("input", {{bubbles: true}})); control.hidden = true; }}""")

    def assert_shows(color):
        assert color in colors()

    tab.visit(dev_server)
    tab.wait("$$('#creator select').length")
    jacket, banner = (0x12, 0xe0, 0x34), (0x40, 0xa0, 0x40)
    assert not {jacket, banner} & colors()
    choose("[aria-label='top colour']", "#12e034")
    choose("[name=team]", "green")
    for color in jacket, banner:
        eventually(lambda: assert_shows(color))

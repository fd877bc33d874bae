"""CSS at other scales, and Aseprite's format, in Chromium."""
import html

import numpy as np

from browser import screenshot
from project import BLUE, GREEN, RED, REPOSITORY, noise

NAMES = ["q\"'\\", "\x7f\x85\x90", "\u2028\ufeff\uffff", "é\U0001f600"]

PHASER_ASEPRITE = """import * as Phaser from "phaser";
new Phaser.Game({ width: 32, height: 32, scene: {
  preload() { this.load.aseprite("a", "a/page-0.png", "a/a.json"); },
  create() {
    const [{ frames, duration }] = this.anims.createFromAseprite("a");
    finish(this.game.canvas, { frames: frames.map((frame) => frame.textureFrame), ms: duration });
  },
} });
"""


def test_chromium_shows_a_sprite_at_its_own_size_from_a_larger_scale(empty):
    for number, name in enumerate(NAMES):
        color = np.full((12, 16, 4), (RED, BLUE)[number % 2], np.uint8)
        color[6:, number + 2:] = (0, 255, 0, 255)
        empty.save(f"art/{name}.png", np.pad(color, [(2, 4), (1, 3), (0, 0)]))
    empty.rule("a", source="art", export=["css"], atlas={"scales": [1, 2], "padding": 2})
    empty.run("bake")
    pictures = []
    for folder in empty.out / "a", empty.out / "a/2x":
        (folder / "index.html").write_text(
            '<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="a.css">'
            + "".join(f'<i class="{html.escape(name)}" style="float: left"></i>' for name in NAMES))
        pictures.append(np.asarray(screenshot(folder / "index.html")))
    assert np.count_nonzero(pictures[0][..., 3]) == len(NAMES) * 12 * 16
    assert np.array_equal(*pictures)


def test_kaplay_plays_an_animation_of_the_aseprite_export(empty, browser):
    for number, color in enumerate([RED, GREEN, BLUE]):
        margins = [(number, 4 - number)] * 2 + [(0, 0)]
        empty.save(f"art/walk_{number}.png", np.pad(np.full((8, 8, 4), color, np.uint8), margins))
    empty.rule("a", source="art", export=["aseprite"])
    empty.run("bake")
    picture, facts = browser.run(empty.out, (REPOSITORY / "tests/engines/web/kaplay.js").read_text(), {})
    assert facts["frames"] == [0, 1, 2]
    for number, color in enumerate([RED, GREEN, BLUE]):
        shown = picture.convert("RGBA").crop((20 * number, 0, 20 * number + 12, 12))
        assert shown.getbbox() == (number, number, number + 8, number + 8) and shown.getpixel((6, 6)) == color


def test_phaser_makes_animations_of_the_aseprite_export(empty, browser):
    for number in range(3):
        empty.save(f"art/walk_{number}.png", noise((8, 8), number))
    empty.rule("a", source="art", frame_ms=70, export=[{"format": "aseprite", "frame_name": "{index}"}])
    empty.run("bake")
    _, facts = browser.run(empty.out, PHASER_ASEPRITE, {})
    assert facts == {"frames": ["0", "1", "2"], "ms": 210}

"""CSS in Chromium at other scales, and the Defold example in LÖVE's Lua."""
import html
import shutil
import subprocess

import numpy as np
import pytest

from browser import screenshot
from project import BLUE, RED, REPOSITORY, TIMEOUT, noise

NAMES = ["q\"'\\", "\x7f\x85\x90", "\u2028\ufeff\uffff", "é\U0001f600"]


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


DEFOLD_GAME = """
function love.errorhandler(message) print(message) os.exit(1) end
for _, geometry in ipairs(dofile("out/a/atlas.lua")("page").geometries) do
  print(geometry.id:gsub(".", function(c) return ("%02x"):format(c:byte()) end), geometry.width, geometry.height,
        table.concat(geometry.vertices, " "), table.concat(geometry.uvs, " "))
end
os.exit(0)
"""


def corners(x, y, w, h):
    return [x, y, x, y + h, x + w, y + h, x + w, y]


@pytest.mark.parametrize("scale", [1, 2])
def test_the_defold_example_counts_from_the_top_left(empty, scale):
    shutil.copytree(REPOSITORY / "examples/templates", empty.root / "rules")
    for number, name in enumerate(NAMES + ["a\n1"]):
        empty.save(f"art/{name}.png", np.pad(noise((8, 6), number) | np.uint8(128), [(2, 5), (1, 4), (0, 0)]))
    empty.rule("a", source="art", atlas={"scales": [scale], "max_size": [20 * scale, 256]},
               export=[{"format": "template", "template": "rules/defold.lua.mustache", "file": "atlas.lua"}])
    empty.run("bake")
    empty.write("conf.lua", "function love.conf(t) for name in pairs(t.modules) do t.modules[name] = false end end")
    empty.write("main.lua", DEFOLD_GAME)
    done = subprocess.run(["love", "."], cwd=empty.root, capture_output=True, text=True, timeout=TIMEOUT)
    assert done.returncode == 0, done.stdout + done.stderr
    got = {bytes.fromhex(name).decode(): list(map(float, numbers))
           for name, *numbers in map(str.split, done.stdout.splitlines())}
    assert got == {name: [13, 13, *corners(1, 2, 8, 6), *corners(*(sprite[key] for key in "xywh"))]
                   for name, sprite in empty.manifest("a")["sprites"].items()}

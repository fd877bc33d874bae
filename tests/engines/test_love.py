"""LÖVE draws the export on a virtual screen."""
import os
import subprocess

import pytest
from PIL import Image

from awkward import FRAME_MS, SPRITES, WALK, assert_same_picture, bake, snippet
from drawing import LINE, assert_is_the_kerned_line, assert_shows_only, bake_fonts, bake_nested
from native import MORE_SPRITES, ODD_WALK, SETTINGS, bake_hats, frame_picture
from project import TIMEOUT

# LÖVE would show an error on the screen and wait. conf.lua is read first, so this catches a syntax error too.
CONF = """
function love.conf(t) t.modules.audio, t.modules.sound, t.modules.joystick = false, false, false end
function love.errorhandler(message)
  io.stderr:write(debug.traceback(message))
  os.exit(1)
end
"""
PRELUDE = """
love.graphics.setDefaultFilter("nearest")

function shoot(number, width, height, draw)
  local canvas = love.graphics.newCanvas(width, height)
  canvas:renderTo(draw)
  local file = assert(io.open(number .. ".png", "wb"))
  file:write(canvas:newImageData():encode("png"):getString())
  file:close()
end
"""
LOAD = 'local atlas = require("out.{0}.atlas").load("out/{0}")'


def text(name):
    return '"{}"'.format("".join(f"\\{byte:03}" for byte in name.encode()))


def draw(project, setup, shots, mode="RGBA"):
    """Runs `setup`, and returns the picture that each (size, code) draws, in one of Pillow's modes."""
    lines = [f"shoot({number}, {w}, {h}, function() {code} end)" for number, ((w, h), code) in enumerate(shots)]
    project.write("conf.lua", CONF)
    project.write("main.lua", "\n".join([PRELUDE, setup, *lines, "love.event.quit()"]))
    done = subprocess.run(["xvfb-run", "--auto-servernum", "love", "."], cwd=project.root, capture_output=True,
                          text=True, timeout=TIMEOUT, env={**os.environ, "XDG_DATA_HOME": str(project.root.parent)})
    assert done.returncode == 0, done.stdout + done.stderr
    pictures = [Image.open(project.root / f"{number}.png").convert("RGBA") for number in range(len(shots))]
    return [Image.frombytes("RGBa", picture.size, picture.tobytes()).convert(mode) for picture in pictures]


@pytest.mark.parametrize("atlas", [{}, {"rotate": True, "premultiply": True}, {"rotate": "anticlockwise"}], ids=str)
def test_it_draws_the_sources(empty, atlas):
    bake(empty, "love", atlas, MORE_SPRITES)
    cases = [(image, f"atlas:draw({text(name)}, 0, 0)") for name, image in MORE_SPRITES.items()]
    for step, name in enumerate(WALK * 2):
        cases.append((SPRITES[name], f"atlas:draw_animation('walk', {(step + 0.5) * FRAME_MS / 1000})"))
    cases.append((MORE_SPRITES[f"{ODD_WALK}_1"], f"atlas:draw_animation({text(ODD_WALK)}, 0)"))
    for name in ["shape", "wide"]:
        w, h = SPRITES[name].size
        stretched = SPRITES[name].resize((2 * w, 3 * h), Image.Resampling.NEAREST)
        cases.append((stretched.rotate(-90, expand=True), f"atlas:draw('{name}', 0, 0, math.pi / 2, 2, 3, 0, {h})"))
        mirrored = stretched.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
        cases.append((mirrored, f"atlas:draw('{name}', 0, 0, 0, -2, 3, {w})"))
    cases.append((SPRITES["blank"], """assert(select(2, love.graphics.getBlendMode()) == "alphamultiply")
        assert(select(2, pcall(atlas.draw, atlas, "nobody")):find('no sprite "nobody"'))"""))

    drawn = draw(empty, LOAD.format("units"), [(image.size, code) for image, code in cases])
    for picture, (image, code) in zip(drawn, cases):
        assert_same_picture(picture, image, code)


def test_the_pivot_is_the_default_origin(empty):
    bake(empty, "love", {"rotate": True, "padding": 1}, settings=SETTINGS)
    borders = 'assert(table.concat(atlas.sprites.panel.borders) == "1234" and not atlas.sprites.wide.borders)'
    [picture] = draw(empty, LOAD.format("units"), [(SPRITES["wide"].size, f"{borders}; atlas:draw('wide', 3, 10)")])
    assert_same_picture(picture, SPRITES["wide"], "wide")


def test_a_frame_is_drawn_with_its_shift(empty):
    animations = bake_hats(empty, "love")["animations"]
    name, frames = next(item for item in animations.items() if any("dy" in frame for frame in item[1]))
    wanted = [frame_picture(empty.out / "hats", frame, (8, 8)) for frame in frames]
    shots = [(image.size, f"atlas:draw_animation({text(name)}, {(step + 0.5) * frames[0]['ms'] / 1000}, 8, 8)")
             for step, image in enumerate(wanted)]
    for picture, image in zip(draw(empty, LOAD.format("hats"), shots), wanted):
        assert_same_picture(picture, image, name)


def test_more_sprites_load_than_a_lua_function_has_constants(empty):
    for number in range(270):
        empty.paint(f"art_src/{number}x.png", (255, 255, 255, 255), (1, 1))
    variants = {f"v{number}": {"tint": f"#0000{number:02x}"} for number in range(250)}
    empty.rule("many", source="art_src", variants=variants, export=["love"])
    empty.run("bake")
    count = "local n = 0; for _ in pairs(atlas.sprites) do n = n + 1 end; assert(n == 270 * 251)"
    [picture] = draw(empty, LOAD.format("many"), [((1, 1), count + "; atlas:draw('9x@v99')")])
    assert picture.getpixel((0, 0)) == (0, 0, 99, 255)


def test_the_manuals_game_runs(empty):
    bake(empty, "love")
    wanted = Image.new("RGBA", (64, 48))
    wanted.paste(SPRITES["shape"], (4, 4))
    wanted.paste(SPRITES["walk_2"], (20, 4))
    code = f"love.load(); love.update({1.5 * FRAME_MS / 1000}); love.draw()"
    [picture] = draw(empty, snippet("engines/love.md", "lua"), [(wanted.size, code)])
    assert_same_picture(picture, wanted, "the game")


def test_a_nested_sprite_shows_no_neighbour_under_a_linear_filter(empty):
    art = bake_nested(empty, "love")
    setup = 'love.graphics.setDefaultFilter("linear")\n' + LOAD.format("nested")
    drawn = draw(empty, setup, [((96, 96), f"atlas:draw('{name}', 0, 0, 0, 3)") for name in art])
    for picture, pixels in zip(drawn, art.values()):
        assert_shows_only(picture, pixels, 3)


def test_a_line_is_kerned_and_a_sprite_has_its_marks(empty):
    bake_fonts(empty, "love")
    setup = 'love.graphics.setFont(love.graphics.newFont("out/ui/plain.fnt"))'
    bake(empty, "love", settings=[{"match": "wide", "boxes": {"hit": [1, 2, 3, 4]}, "points": {"hand": [5, 6]}}])
    marks = "local wide = atlas.sprites.wide; assert(wide.boxes.hit.h == 4 and wide.points.hand.x == 5)"
    [picture] = draw(empty, f"{setup}\n{LOAD.format('units')}\n{marks}",
                     [((200, 60), f"love.graphics.print('{LINE}', 8, 8)")])
    assert_is_the_kerned_line(empty, picture)

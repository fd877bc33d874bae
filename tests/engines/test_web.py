"""The exports pixi, phaser and libgdx, drawn in Chromium by the snippets of their pages and the scripts in web/."""
import html
from pathlib import Path

import numpy
import pytest
from PIL import Image

from awkward import ATLAS, FRAME_MS, SPRITES, WALK, assert_same_picture, bake, snippet, speckled
from browser import screenshot

ENGINES = ["pixi", "phaser", "libgdx"]
CANVAS = (320, 240)
# Where every page's snippet puts its still sprite.
STILL_AT = (16, 16)


class Scene:
    """What an engine is asked to draw, a cell for each thing, and the picture that must come of it."""

    def __init__(self, still=SPRITES["walk_1"], scale=1):
        self.job = {"sprites": [], "steps": [], "scale": scale}
        self.picture = Image.new("RGBA", CANVAS)
        self.picture.paste(still, tuple(int(length * scale) for length in STILL_AT))

    def _place(self, image, shift):
        row, column = divmod(len(self.job["sprites"]) + len(self.job["steps"]), 6)
        x, y = 16 + 48 * column, 56 + 44 * row
        self.picture.paste(image, (x + shift[0], y + shift[1]))
        return {"x": x / self.job["scale"], "y": y / self.job["scale"]}

    def sprite(self, name, image, shift=(0, 0), stretched=False):
        width, height = (length / self.job["scale"] for length in image.size)
        stretch = {"width": width, "height": height} if stretched else None
        self.job["sprites"].append({"name": name, "stretch": stretch, **self._place(image, shift)})

    def step(self, ms, image, shift=(0, 0)):
        """After `ms` more, the animation "walk" must show `image`."""
        self.job["steps"].append({"ms": ms, **self._place(image, shift)})

    def check(self, browser, project, engine, edits=()):
        code = snippet(f"engines/{engine}.md", "js")
        for old, new in edits:
            assert old in code
            code = code.replace(old, new)
        code += (Path(__file__).parent / "web" / f"{engine}.js").read_text()
        drawn, facts = browser.run(project.out, code, self.job)
        drawn.save(project.root / "drawn.png")
        assert_same_picture(drawn, self.picture, str(project.root / "drawn.png"))
        return facts


def nine_sliced(image, borders, size):
    """`image` stretched to `size`, for borders that leave a middle of one pixel, so that no rounding is involved."""
    left, top, right, bottom = borders
    assert (left + 1 + right, top + 1 + bottom) == image.size
    columns = [*range(left), *[left] * (size[0] - left - right), *range(left + 1, image.width)]
    rows = [*range(top), *[top] * (size[1] - top - bottom), *range(top + 1, image.height)]
    result = Image.new("RGBA", size)
    result.putdata([image.getpixel((x, y)) for y in rows for x in columns])
    return result


def settings(**by_name):
    return {"settings": [{"match": name, **keys} for name, keys in by_name.items()]}


@pytest.mark.parametrize("engine, atlas", [
    *((engine, {}) for engine in ENGINES),
    ("pixi", {"rotate": True}),
    ("pixi", {"rotate": True, "premultiply": True, "image": "webp"}),
    ("phaser", {"image": "webp", "extrude": 1, "max_size": 36, "bleed": True}),
    ("libgdx", {"premultiply": True, "power_of_two": True}),
    ("libgdx", {"rotate": "anticlockwise"}),
], ids=str)
def test_every_sprite_and_the_walk_are_drawn_as_painted(browser, empty, engine, atlas):
    bake(empty, engine, atlas)
    scene = Scene()
    for name, image in SPRITES.items():
        scene.sprite(name, image)
    first, second = (SPRITES[name] for name in WALK)
    for ms, image in [(FRAME_MS - 1, first), (2, second), (FRAME_MS - 2, second), (2, first)]:
        scene.step(ms, image)
    premultiplied = [("premultiply-alpha-on-upload", "premultiplied-alpha")]
    facts = scene.check(browser, empty, engine, premultiplied if engine == "pixi" and "premultiply" in atlas else [])
    assert facts["sizes"] == [list(image.size) for image in SPRITES.values()]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_frame_is_moved_by_its_offset(browser, empty, engine):
    hat = speckled((32, 32), (3, 0, 5, 9), 1)
    (empty.root / "hats").mkdir()
    hat.save(empty.root / "hats/walk.png")
    empty.rule(ATLAS, "hats", source="hats", export=[engine])
    empty.run("bake")
    frames = empty.manifest(ATLAS)["animations"]["walk"]
    assert {frame.get("dy", 0) for frame in frames} == {-1, 0, 1}
    scene = Scene(still=hat)
    for number, frame in enumerate(frames):
        scene.step(frame["ms"] if number else 1, hat, (0, frame.get("dy", 0)))
    scene.check(browser, empty, engine, [("walk_1", "walk/0")])


@pytest.mark.parametrize("engine, atlas", [("pixi", {"rotate": True}), ("phaser", {})], ids=str)
def test_pivots_and_borders_are_honoured(browser, empty, engine, atlas):
    posts = {"post": (speckled((3, 7), (0, 0, 3, 7), 11), [1, 2, 1, 4]),
             "beam": (speckled((7, 3), (0, 0, 7, 3), 12), [4, 1, 2, 1])}
    bake(empty, engine, atlas, {**SPRITES, **{name: image for name, (image, _) in posts.items()}},
         **settings(shape={"pivot": [0.2, 0.75]}, wide={"pivot": [0.25, 1]},
                    **{name: {"borders": borders} for name, (_, borders) in posts.items()}))
    assert any(empty.manifest(ATLAS)["sprites"][name].get("rotated", False) for name in posts) == bool(atlas)
    scene = Scene()
    scene.sprite("shape", SPRITES["shape"], shift=(-2, -9))
    scene.sprite("wide", SPRITES["wide"], shift=(-3, -10))
    for name, (image, borders) in posts.items():
        scene.sprite(name, nine_sliced(image, borders, (20, 14)), stretched=True)
    scene.check(browser, empty, engine)


def test_libgdx_regions_carry_pivots_and_borders(browser, empty):
    bake(empty, "libgdx", **settings(shape={"pivot": [0.2, 0.75]}, panel={"borders": [1, 2, 3, 4]}))
    scene = Scene()
    for name in ["shape", "panel"]:
        scene.sprite(name, SPRITES[name])
    assert scene.check(browser, empty, "libgdx")["fields"] == [{"pivot": [200000, 250000]}, {"split": [1, 3, 2, 4]}]


@pytest.mark.parametrize("engine", ENGINES)
def test_every_frame_has_its_own_duration(browser, empty, engine):
    bake(empty, engine, **settings(walk_2={"frame_ms": 300}))
    scene = Scene()
    for ms, name in [(FRAME_MS - 1, "walk_1"), (2, "walk_2"), (298, "walk_2"), (2, "walk_1")]:
        scene.step(ms, SPRITES[name])
    scene.check(browser, empty, engine)


def test_pixi_shows_a_half_scale_sheet_at_the_size_of_the_art(browser, empty):
    half = {**SPRITES, "post": speckled((3, 7), (0, 0, 3, 7), 11)}
    art = {name: image.resize((image.width * 2, image.height * 2), Image.NEAREST) for name, image in half.items()}
    bake(empty, "pixi", {"max_size": 64, "scales": [1, 0.5]}, art, **settings(post={"borders": [2, 4, 2, 8]}))
    # On a stage of half the size, each pixel of the sheet is then one of the canvas.
    scene = Scene(scale=0.5)
    for name, image in SPRITES.items():
        scene.sprite(name, image)
    scene.sprite("post", nine_sliced(half["post"], [1, 2, 1, 4], (20, 14)), stretched=True)
    scene.check(browser, empty, "pixi", [("units/pixi.json", "units/0.5x/pixi.json")])


def test_phaser_lights_a_sprite_by_its_normal_map(browser, empty):
    empty.paint("art_src/gem.png", (200, 200, 200, 255), (16, 8))
    normals = Image.new("RGBA", (16, 8), (250, 128, 160, 255))
    normals.paste((5, 128, 160, 255), (0, 0, 8, 8))
    normals.save(empty.root / "art_src/gem_n.png")
    empty.paint("art_src/wall.png", (9, 9, 9, 255), (20, 20))
    empty.rule(ATLAS, source="art_src", maps={"normal": {"suffix": "_n"}}, export=["phaser"])
    empty.run("bake")
    code = snippet("engines/phaser.md", "js").replace('this.add.sprite(64, 16).play("units/walk").setOrigin(0);', "")
    code = code.replace('this.add.image(16, 16, "units", "walk_1").setOrigin(0);', snippet("maps.md", "js") + """
        this.game.events.once("postrender", () => finish(this.game.canvas));""")
    drawn, _ = browser.run(empty.out, code, {})
    # The light is on the right, so the half that faces it is bright and the other has only the ambient light.
    away, facing = (drawn.getpixel((x, 20)) for x in (20, 28))
    assert away[3] == facing[3] == 255 and away[0] < 40 and facing[0] > 120, (away, facing)


@pytest.mark.parametrize("export, loader, file", [
    ("json-hash", "atlas", "units.json"), ("json-array", "atlas", "units.json"), ("starling", "atlasXML", "units.xml")])
def test_phasers_own_loaders_read_the_generic_formats(browser, empty, export, loader, file):
    sprites = {name: image for name, image in SPRITES.items() if name != "blank"}
    for name, image in sprites.items():
        empty.save(f"art_src/{name}.png", numpy.asarray(image))
    empty.rule(ATLAS, source="art_src", export=[export])
    empty.run("bake")
    scene = Scene()
    for name, image in sprites.items():
        scene.sprite(name, image)
    scene.check(browser, empty, "phaser", [
        ('multiatlas("units", "units/phaser.json", "units")', f'{loader}("units", "units/page-0.png", "units/{file}")'),
        ('this.load.animation("units-animations", "units/phaser-animations.json");', ""),
        ('this.add.sprite(64, 16).play("units/walk")',
         'this.add.sprite(64, 16).play(this.anims.create({ key: "a", frames: "units" }))')])


def test_chromium_shows_each_css_class_as_painted(empty):
    folder = bake(empty, "css", {"page_name": "a b'({page})#"})
    scene = Scene()
    for name, image in SPRITES.items():
        scene.sprite(name, image)
    placed = [{"name": "walk_1", "x": STILL_AT[0], "y": STILL_AT[1]}, *scene.job["sprites"]]
    head = '<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="units.css">'
    (folder / "index.html").write_text(head + "".join(
        f'<i class="{html.escape(one["name"].replace(" ", "-"))}" '
        f'style="position: absolute; left: {one["x"]}px; top: {one["y"]}px"></i>' for one in placed))
    assert_same_picture(screenshot(folder / "index.html").crop((0, 0, *CANVAS)), scene.picture, "the page")

"""spritebake/pixi and spritebake/phaser under `vite dev`, drawn in Chromium by web/engines.js."""
import json
import shutil
from pathlib import Path

import numpy
import pytest
from PIL import Image

from awkward import FRAME_MS, SPRITES, WALK, assert_same_picture, speckled
from blocks import painting, premultiplied, psnr
from devtools import open_chromium
from playing import decoded, eventually, replace, serving
from project import Project
from test_web import CANVAS, nine_sliced

ENGINES = ["pixi", "phaser"]
POSTS = {"post": (speckled((3, 7), (0, 0, 3, 7), 11), [1, 2, 1, 4]),
         "beam": (speckled((7, 3), (0, 0, 7, 3), 12), [4, 1, 2, 1])}
AWKWARD = {**SPRITES, "constructor": speckled((3, 3), (0, 0, 3, 3), 4, alpha=9),
           **{name: image for name, (image, _) in POSTS.items()}}
SHIFTS = {"shape": (-2, -9), "wide": (-3, -10)}
SETTINGS = [{"match": "shape", "pivot": [0.2, 0.75]}, {"match": "wide", "pivot": [0.25, 1]},
            {"match": "walk_2", "frame_ms": 300}, {"match": "walk", "repeat": 2},
            *({"match": name, "borders": borders} for name, (_, borders) in POSTS.items())]
HAT = speckled((32, 32), (3, 0, 5, 9), 1)
# On a page of 64 pixels, the second fits beside the first only when it is turned.
PAINTINGS = {"slab": Image.fromarray(painting((60, 60), 1)[10:50]),
             "pole": Image.fromarray(painting((44, 44), 2)[:, 14:30])}


def awkward(**atlas):
    return {"source": "art_src/awkward", "frame_ms": FRAME_MS, "settings": SETTINGS, "atlas": {"max_size": 32, **atlas}}


def painted(*image, **atlas):
    return {"source": "art_src/painted", "atlas": {"image": image, "max_size": 64, **atlas}}


def for_phaser(name, **options):
    return {"format": name, "premultiply": True, "flip": True, **options}


RULES = {
    "plain": awkward(),
    "clockwise": awkward(rotate=True, premultiply=True, image="webp"),
    "anticlockwise": awkward(rotate="anticlockwise", power_of_two=True),
    "scaled": awkward(max_size=128, scales=[1, 2, 3]),
    "hats": {"kind": "hats", "source": "art_src/hats"},
    "twins": painted(for_phaser("bc7", mipmaps=True), for_phaser("astc", block="6x6"), "png", max_size=96),
    "mipmaps": painted(for_phaser("bc7", mipmaps=True), power_of_two=True),
    "straight": painted("png", {"format": "bc7", "container": "dds"}, {"format": "astc", "premultiply": True}),
    "turned": painted(for_phaser("bc7"), {"format": "webp", "quality": 100}, rotate=True),
    "turned_back": painted(for_phaser("bc7"), rotate="anticlockwise"),
    "lossy": painted({"format": "webp", "quality": 90}, "png"),
    "exact": painted("webp", "png"),
    "lit": {"source": "art_src/lit", "maps": {"normal": {"suffix": "_n"}}},
}
LIVE = {"gem": speckled((10, 12), (1, 2, 3, 7), 1), "gone": speckled((6, 6), (0, 0, 6, 6), 2),
        "post": POSTS["post"][0], "wall": speckled((32, 32), (0, 0, 32, 32), 3),
        **{f"run_{number}": speckled((8, 8), (0, number, 8, 4), 4 + number) for number in (1, 2, 3)}}


def live_rule(name, *settings, **atlas):
    return {"kind": "sprites", "source": f"art_src/{name}", "atlas": {"max_size": 32, **atlas},
            "settings": [{"match": "post", "borders": POSTS["post"][1]}, {"match": "gone", "pivot": [0, 0]}, *settings]}


def write_game(project, atlases):
    project.write("atlases.js",
                  "".join(f'export {{ default as {name} }} from "spritebake:{name}";' for name in atlases))
    project.write("package.json", '{"private": true, "type": "module"}')
    project.write("index.html", '<!doctype html><script type="module" src="/engines.js"></script>')
    project.write("vite.config.js", f"""import spritebake from "spritebake/vite";
        export default {{ plugins: [spritebake({{ program: {json.dumps(str(project.program))} }})] }};""")
    shutil.copy(Path(__file__).parent / "web/engines.js", project.root)


@pytest.fixture(scope="module")
def project(program, node_modules, tmp_path_factory):
    """Every test's atlas. The native program bakes them, since the package's own may lack ASTC."""
    project = Project(program, tmp_path_factory.mktemp("loaders") / "game")
    art = {"awkward": AWKWARD, "hats": {"walk": HAT}, "painted": PAINTINGS, "lit": {"gem": HAT, "gem_n": HAT}}
    rules = dict(RULES)
    for name in (f"{use}_{engine}" for use in ("live", "queue") for engine in ENGINES):
        art[name], rules[name] = LIVE, live_rule(name)
    for folder, images in art.items():
        for name, image in images.items():
            replace(project.root / f"art_src/{folder}/{name}.png", image)
    for name, rule in rules.items():
        project.rule(name, **rule)
    project.run("bake")
    write_game(project, rules)
    return project


@pytest.fixture(scope="module")
def page(project, node_modules):
    with serving(node_modules, project.root, "dev") as address, open_chromium(project.root.parent) as tab:
        tab.visit(address)
        tab.wait("!!window.start")
        yield tab


class Stage:
    """An engine with an atlas. Each thing on it has a cell, and the stage knows what the cells must show."""

    def __init__(self, tab):
        self.tab = tab
        self.cells = {}
        self.zoom = 1

    def start(self, engine, atlas, options=None, **setting):
        self.zoom = setting.get("zoom", 1)
        code = f"start(...{json.dumps([engine, atlas, options or {}, setting])}).then(() => '', String)"
        return self.tab.run(code)

    def _corner(self, name):
        row, column = divmod(list(self.cells).index(name), 4)
        return 12 + 72 * column, 12 + 44 * row

    def add(self, name, image, shift=(0, 0), stretched=False, verb="add"):
        self.expect(name, image, shift)
        x, y = (length / self.zoom for length in self._corner(name))
        stretch = {"width": image.width / self.zoom, "height": image.height / self.zoom} if stretched else None
        self.tab.run(f"game.{verb}({json.dumps({'name': name, 'x': x, 'y': y, 'stretch': stretch})})")

    def expect(self, name, image, shift=(0, 0)):
        self.cells[name] = image, shift

    def step(self, ms):
        self.tab.run(f"game.step({ms})")

    def pictures(self):
        """What is drawn, and what should be."""
        wanted = Image.new("RGBA", CANVAS)
        for name, (image, shift) in self.cells.items():
            wanted.alpha_composite(image, tuple(numpy.add(self._corner(name), shift).tolist()))
        return decoded(self.tab.run("game.picture()")), wanted

    def check(self):
        drawn, wanted = self.pictures()
        # A faint pixel's colour says little, so all are compared as they are blended.
        error = numpy.abs(premultiplied(drawn) - premultiplied(wanted))
        assert error.max() <= 1, f"wrong pixels at (y, x) {numpy.argwhere(error.max(axis=2) > 1)[:5].tolist()}"
        is_opaque = numpy.asarray(wanted)[..., 3] == 255
        assert not error[is_opaque].any()


@pytest.fixture
def stage(page):
    page.errors.clear()
    page.run("complaints.length = 0; window.endGame = () => {}")
    yield Stage(page)
    complaints = page.run("complaints.slice()")
    page.run("endGame()")
    assert not page.errors and not complaints


def add_awkward_sprites(stage, zoom=1):
    def enlarged(image):
        return image.resize((image.width * zoom, image.height * zoom), Image.NEAREST)

    for name, image in AWKWARD.items():
        if name in POSTS:
            stage.add(name, enlarged(nine_sliced(*POSTS[name], (20, 14))), stretched=True)
        elif zoom == 1 or max(image.size) < 16 and name not in SHIFTS:
            stage.add(name, enlarged(image), SHIFTS.get(name, (0, 0)))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("atlas", ["plain", "clockwise", "anticlockwise"])
def test_every_sprite_and_each_frame_is_drawn_as_painted(project, stage, engine, atlas):
    sprites = project.manifest(atlas)["sprites"]
    assert len({sprites[name]["page"] for name in WALK}) == 2
    rotated = {name for name, sprite in sprites.items() if sprite.get("rotated")}
    assert bool(rotated) == (atlas != "plain") and (atlas != "clockwise" or rotated & set(POSTS))
    assert not stage.start(engine, atlas)
    add_awkward_sprites(stage)
    assert stage.tab.run("game.sizes()") == [list(image.size) for image, _ in stage.cells.values()]

    first, second = (SPRITES[name] for name in WALK)
    stage.add("walk", first, verb="play")
    # It plays twice, and then stays on its last frame.
    for ms, image in [(FRAME_MS - 1, first), (2, second), (298, second), (2, first), (FRAME_MS, second), (310, second)]:
        stage.step(ms)
        stage.expect("walk", image)
        stage.check()


@pytest.mark.parametrize("engine, atlas", [("pixi", "anticlockwise"), ("phaser", "clockwise")])
def test_the_canvas_renderers_draw_sprites_too(stage, engine, atlas):
    assert not stage.start(engine, atlas, renderer="canvas", late=True)
    for name, image in SPRITES.items():
        stage.add(name, image, SHIFTS.get(name, (0, 0)))
    assert_same_picture(*stage.pictures(), engine)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_frame_is_moved_by_its_shift_and_the_animation_loops(project, stage, engine):
    frames = project.manifest("hats")["animations"]["walk"]
    assert {frame.get("dy", 0) for frame in frames} == {-1, 0, 1}
    assert not stage.start(engine, "hats")
    stage.add("walk", HAT, verb="play")
    stage.step(1)
    for frame in frames + frames[:2]:
        stage.expect("walk", HAT, (0, frame.get("dy", 0)))
        stage.check()
        stage.step(frame["ms"])


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("zoom, options, scale", [
    (1, {}, 1), (2, {}, 2), (2, {"resolution": 1}, 1), (1, {"resolution": 1.5}, 2), (2, {"resolution": 9}, 3)], ids=str)
def test_the_scale_suits_the_resolution_and_sprites_keep_their_size(stage, engine, zoom, options, scale):
    assert not stage.start(engine, "scaled", options, zoom=zoom)
    assert stage.tab.run("game.atlas.scale") == scale
    assert {Path(file).parent.name for file in stage.tab.run("fetched")} == {"" if scale == 1 else f"{scale}x"}
    add_awkward_sprites(stage, zoom)
    stage.check()


@pytest.mark.parametrize("atlas, asked, lacking, in_pixi, in_phaser", [
    ("twins", [], [], "png", "png"),
    ("twins", ["bc7", "astc"], [], "bc7", "bc7"),
    ("twins", ["bc7", "astc"], ["bptc"], "astc", "astc"),
    ("twins", ["bc7", "astc"], ["bptc", "astc"], "png", "png"),
    ("mipmaps", [], [], "bc7", "bc7"),
    ("straight", ["bc7"], [], "bc7", "png"),
    ("straight", ["astc"], [], "astc", "png"),
    ("turned", [], [], "bc7", "webp"),
    ("turned_back", [], [], "bc7", None),
    ("lossy", [], [], "png", "png"),
    ("exact", [], [], "webp", "webp"),
], ids=str)
@pytest.mark.parametrize("engine", ENGINES)
def test_the_format_is_the_best_that_is_drawn_rightly(
        project, stage, engine, atlas, asked, lacking, in_pixi, in_phaser):
    sprites = project.manifest(atlas)["sprites"].values()
    assert any("rotated" in sprite for sprite in sprites) == atlas.startswith("turned")
    error = stage.start(engine, atlas, {"formats": asked}, lacking=lacking, late=True)
    wanted = in_pixi if engine == "pixi" else in_phaser
    if wanted is None:
        assert "cannot draw rotated sprites" in error and 'add "png"' in error
        return
    assert (error, stage.tab.run("game.atlas.format")) == ("", wanted)
    for name, image in PAINTINGS.items():
        stage.add(name, image)
    drawn, painted = (premultiplied(picture.crop((12, 12, 100, 56))) for picture in stage.pictures())
    assert psnr(drawn, painted) > 22


@pytest.mark.parametrize("engine", ENGINES)
def test_a_page_that_does_not_arrive_is_named(stage, engine):
    urls = "{ ...modules.exact.urls, 'page-0.webp': '/@spritebake/0/page-0.webp' }"
    stage.tab.run(f"void (window.lost = {{ ...modules.exact, urls: {urls} }})")
    error = stage.start(engine, "lost", late=True)
    assert "cannot load /@spritebake/0/page-0.webp" in error and "404" in error


@pytest.mark.parametrize("engine", ENGINES)
def test_an_atlas_is_freed(stage, engine):
    assert not stage.start(engine, "plain")
    add_awkward_sprites(stage)
    stage.check()
    pages, textures = stage.tab.run("[game.atlas.manifest.pages.length, textureCount]")
    stage.tab.run("game.free()")
    assert stage.tab.run("textureCount") <= textures - pages


def test_phaser_gets_the_normal_map(stage):
    assert not stage.start("phaser", "lit")
    assert sorted(stage.tab.run("fetched")) == ["page-0.normal.png", "page-0.png"]
    assert stage.tab.run("game.hasNormalMap('gem')")


class Studio:
    """Saves to a live atlas, and waits until the stage has the pixels that it should then show."""

    def __init__(self, project, stage, engine, use):
        self.project, self.stage, self.name = project, stage, f"{use}_{engine}"
        assert not stage.start(engine, self.name)
        for name in ["gem", "gone", "wall"]:
            stage.add(name, LIVE[name])
        stage.add("post", nine_sliced(*POSTS["post"], (20, 14)), stretched=True)
        stage.add("run", LIVE["run_1"], verb="play")
        stage.check()

    def path(self, sprite):
        return self.project.root / f"art_src/{self.name}/{sprite}.png"

    def save(self, sprite, image, cell=None):
        replace(self.path(sprite), image)
        self.stage.expect(cell or sprite, image)

    def set_rule(self, *settings, **atlas):
        replace(self.project.root / f"rules/{self.name}.json", json.dumps(live_rule(self.name, *settings, **atlas)))

    def wait(self, condition="true"):
        """`condition` may use the loaded atlas's `manifest`."""
        self.stage.tab.wait(f"(({{ manifest }}) => !!({condition}))(game.atlas)")
        eventually(self.stage.check)


@pytest.mark.parametrize("engine", ENGINES)
def test_saves_change_what_is_on_screen(project, stage, engine):
    studio, run = Studio(project, stage, engine, "live"), stage.tab.run
    textures, pages = run("[textureCount, game.atlas.manifest.pages.length]")
    assert pages == 2

    # A repaint fetches one page.
    run("fetched.length = 0")
    studio.save("gem", speckled((10, 12), (1, 2, 3, 7), 9))
    studio.wait()
    assert run("[fetched.length, updates]") == [1, 1]

    # Another trim and size, and then so large that it needs a page of its own.
    for image in [speckled((14, 9), (5, 1, 8, 3), 2), speckled((34, 33), (2, 1, 32, 32), 7)]:
        studio.save("gem", image)
        studio.wait()
        assert run("game.sizes()[0]") == list(image.size)
    assert run("game.atlas.manifest.pages.length") == 3

    # A sprite goes and comes back, and a new one comes with an animation.
    studio.path("gone").unlink()
    stage.expect("gone", Image.new("RGBA", (1, 1)))
    studio.wait()
    studio.save("gone", LIVE["run_2"])
    for number in (1, 2):
        replace(studio.path(f"new_{number}"), LIVE["gone"])
    studio.wait("manifest.animations.new")
    stage.add("new", LIVE["gone"], verb="play")
    stage.add("new_2", LIVE["gone"])
    stage.check()

    # A playing animation keeps its place when it gains a frame, and plays that frame.
    for _ in range(2):
        stage.step(101)
    stage.expect("run", LIVE["run_3"])
    replace(studio.path("run_4"), LIVE["wall"])
    studio.wait("manifest.animations.run.length == 4")
    stage.step(101)
    stage.expect("run", LIVE["wall"])
    stage.check()
    # It loses the frame that it shows, and still loops.
    studio.path("run_4").unlink()
    stage.expect("run", LIVE["run_3"])
    studio.wait("manifest.animations.run.length == 3")
    stage.step(101)
    stage.expect("run", LIVE["run_1"])
    stage.check()

    # A playing animation goes, which leaves nothing on screen.
    for number in (1, 2):
        studio.path(f"new_{number}").unlink()
    for name in ["new", "new_2"]:
        stage.expect(name, Image.new("RGBA", (1, 1)))
    studio.wait()

    # The rule gives another pivot and other borders, and packs everything anew in another format.
    studio.set_rule({"match": "gone", "pivot": [0.5, 1]}, {"match": "post", "borders": [1, 4, 1, 2]},
                    max_size=64, rotate=True, premultiply=True, image="webp")
    stage.expect("gone", LIVE["run_2"], (-4, -8))
    stage.expect("post", nine_sliced(LIVE["post"], [1, 4, 1, 2], (20, 14)))
    studio.wait("manifest.premultiply")

    # With the first rule and art, the graphics card holds as much as at first.
    studio.set_rule()
    studio.save("gem", LIVE["gem"])
    stage.expect("gone", LIVE["run_2"])
    stage.expect("post", nine_sliced(*POSTS["post"], (20, 14)))
    studio.wait("!manifest.premultiply")
    assert run("[textureCount, game.atlas.manifest.pages.length]") == [textures, pages]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_slow_update_does_not_undo_a_later_one(project, stage, engine):
    studio, tab = Studio(project, stage, engine, "queue"), stage.tab
    tab.run("fetched.length = 0; void (gate = new Promise((resolve) => { window.openGate = resolve; }))")
    studio.save("gem", speckled((7, 7), (0, 0, 7, 7), 1))
    tab.wait("fetched.length > 0")
    tab.run("gate = undefined")
    for side in (8, 9):
        studio.save("gem", speckled((side, side), (0, 0, side, side), 2))
        tab.wait(f"modules.{studio.name}.manifest.sprites.gem.w == {side}")
    tab.run("openGate()")
    tab.wait("updates == 2")
    stage.check()

"""The Vite plug-in under `vite build`: what ships, what fails, and the types."""
import json
import re
import subprocess

import pytest

from project import BLUE, GREEN, RED, TIMEOUT, contents, noise
from watching import until

AWKWARD = ["__proto__", 'say "hi"', "it's `${x}`", "line\u2028break", "__VITE_ASSET__abc__", "import.meta.env.MODE"]


def configure(game, options=None, **config):
    game.write("vite.config.js", f'''import spritebake from "spritebake/vite";
        export default {{ plugins: [spritebake({json.dumps(options or {})})], ...{json.dumps(config)} }};''')


@pytest.fixture
def tool(game, node_modules):
    def run(name, *arguments, status=0):
        done = subprocess.run([node_modules / ".bin" / name, *arguments], cwd=game.root, text=True, timeout=TIMEOUT,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        assert done.returncode == status, done.stdout
        return done.stdout
    return run


@pytest.fixture(autouse=True)
def props(game):
    game.rule("props", source="art")
    game.paint("art/box.png", RED)
    game.write("index.html", '<script type="module" src="/src/main.js"></script>')
    game.write("src/main.js", 'import props from "spritebake:props"; console.log(JSON.stringify(props));')
    configure(game, build={"modulePreload": False})


def built_module(game, pattern="dist/assets/*.js"):
    script, = game.root.glob(pattern)
    return json.loads(subprocess.run(["node", script], check=True, capture_output=True, timeout=TIMEOUT).stdout)


def test_only_the_pictures_of_imported_atlases_ship(game, tool):
    game.save("art/box_n.png", noise((8, 8), 1))
    game.save("art/tiles.png", noise((8, 8), 2))
    game.rule("props", source="art", maps={"normal": {"suffix": "_n"}}, export=["json-hash", "godot"],
              sheets=[{"match": "tiles.png", "cell": 4, "tileset": True}],
              atlas={"scales": [1, 2], "image": ["png", "bc7"]})
    game.paint("other/ball.png", BLUE)
    game.rule("unused", source="other")
    configure(game, base="./", build={"modulePreload": False})
    tool("vite", "build")
    module, baked = built_module(game), contents(game.out / "props")
    assert module["manifest"] == game.manifest("props") and module["scales"] == {"2x": game.manifest("props/2x")}
    assert set(module["urls"]) == {path for path in baked if path.endswith((".png", ".ktx"))}
    assert {"2x/page-0.normal.bc7.ktx", "tiles.png"} < set(module["urls"])
    shipped = {path.as_uri(): path.read_bytes() for path in game.root.glob("dist/assets/*") if path.suffix != ".js"}
    assert shipped == {address: baked[path] for path, address in module["urls"].items()}


def test_an_address_follows_the_base_and_the_pixels_under_ssr_too(game, tool):
    configure(game, base="/play/", build={"modulePreload": False})
    tool("vite", "build")
    urls = built_module(game)["urls"]
    assert re.fullmatch(r"/play/assets/props-page-0-.{8}\.png", urls["page-0.png"])
    tool("vite", "build", "--ssr", "src/main.js", "--outDir", "server")
    assert built_module(game, "server/*.js")["urls"] == urls and list(contents(game.root / "server")) == ["main.js"]
    game.paint("art/box.png", GREEN)
    tool("vite", "build")
    assert built_module(game)["urls"] != urls


def test_names_stay_text_and_become_types(game, tool):
    atlas = "it's #1?.css"
    for name in [*AWKWARD, "walk_1", "walk_2"]:
        game.paint(f"art/{name}.png", RED)
    game.rule(atlas, source="art")
    start = f"import atlas, {{ type SpriteName }} from {json.dumps('spritebake:' + atlas)};"
    game.write("src/main.js", start.replace(", { type SpriteName }", "") + "console.log(JSON.stringify(atlas));")
    tool("vite", "build")
    assert built_module(game)["manifest"] == game.manifest(atlas)

    game.write("src/game.ts", f'''{start}
        import type {{ AtlasModule }} from "spritebake/atlas";
        export const names: SpriteName[] = {json.dumps(AWKWARD)}, any: AtlasModule = atlas;
        export const width: number = atlas.manifest.sprites.box.w + atlas.manifest.animations.walk.length;
        // @ts-expect-error
        atlas.manifest.sprites.bax;
        // @ts-expect-error
        atlas.manifest.animations.box;''')
    options = {"strict": True, "noEmit": True, "module": "esnext", "moduleResolution": "bundler", "lib": ["es2022"]}
    game.write("tsconfig.json", json.dumps({"compilerOptions": {**options, "types": []}, "include": ["src"]}))
    tool("tsc")


def test_the_types_are_written_only_on_change_and_never_over_a_users_file(game, tool):
    types = game.root / "src/spritebake-env.d.ts"
    tool("vite", "build")
    checked_out = types.read_bytes().replace(b"\n", b"\r\n")
    types.write_bytes(checked_out)
    game.paint("art/box.png", GREEN)
    tool("vite", "build")
    assert types.read_bytes() == checked_out
    types.write_text("// mine")
    assert "did not write this file" in tool("vite", "build")
    assert types.read_text() == "// mine"


def test_a_bad_bake_fails_the_build_with_its_place(game, tool):
    game.write("rules/props.json", '{"kind": "sprites", "source": "art",\n "atlaz": {}}')
    printed = tool("vite", "build", status=1)
    assert 'rules/props.json:2:2: error: unknown key "atlaz"' in printed and '|  "atlaz": {}}' in printed


def test_a_warning_is_shown_and_fails_only_a_strict_build(game, tool, program):
    game.write("art/sketch.xcf", "gives a warning")
    assert "art/sketch.xcf: warning" in tool("vite", "build")
    configure(game, {"strict": True, "program": str(program)})
    assert "art/sketch.xcf: warning" in tool("vite", "build", status=1)


def test_options_start_from_the_root_and_an_unknown_name_lists_the_atlases(game, tool):
    game.write("web/index.html", '<script type="module">import "spritebake:prop";</script>')
    game.write("rules/broken.json", "{")
    configure(game, {"project": "..", "names": ["props"], "out": "baked", "types": "names.d.ts"}, root="web")
    assert 'there is no atlas named "prop", only "props"' in tool("vite", "build", status=1)
    assert (game.root / "web/baked/props/page-0.png").exists() and (game.root / "web/names.d.ts").exists()


def test_a_watching_build_follows_the_art_through_an_error(game, node_modules):
    def ships_the_page():
        page = (game.out / "props/page-0.png").read_bytes()
        return [path.read_bytes() for path in game.root.glob("dist/assets/*.png")] == [page]

    log = game.root.parent / "log"
    with log.open("w") as stream, subprocess.Popen([node_modules / ".bin/vite", "build", "--watch"], cwd=game.root,
                                                   stdout=stream, stderr=stream) as process:
        try:
            until(lambda: "built in" in log.read_text() and ships_the_page())
            # Rollup may not be watching yet, and would then miss a single save.
            until(lambda: "art/box.png: error" in log.read_text() or game.write("art/box.png", "no picture"))
            game.paint("art/box.png", BLUE)
            until(lambda: game.colors("props", "box") == {BLUE} and ships_the_page())
        finally:
            process.terminate()


def test_a_vite_with_no_environments_is_refused_by_name(game):
    game.write("old.js", '''import spritebake from "spritebake/vite";
        for (const plugin of spritebake()) plugin.configResolved?.({ root: "." });''')
    done = subprocess.run(["node", "old.js"], cwd=game.root, capture_output=True, text=True, timeout=TIMEOUT)
    assert "Error: spritebake/vite needs Vite 6 or later" in done.stderr

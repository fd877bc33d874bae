"""The Vite plug-in under `vite dev`, with a page that uses no loader."""
import http.client
import json
import subprocess
from contextlib import contextmanager

import pytest

from devtools import open_chromium
from project import BLUE, GREEN, RED, TIMEOUT
from watching import until

# It prints the value of each line that it reads.
SERVER = '''import { createServer } from "vite";
import spritebake from "spritebake/vite";
import fs from "node:fs";
import readline from "node:readline";
const children = () => fs.readFileSync(`/proc/self/task/${process.pid}/children`, "utf8").split(" ").filter(Boolean);
const watchers = () => children().filter((pid) => fs.readFileSync(`/proc/${pid}/cmdline`, "utf8").includes("watch"));
const server = await createServer({ plugins: [spritebake()], base: "/play/", logLevel: "silent",
                                    server: { host: "127.0.0.1", port: 0 } });
await server.listen();
for await (const line of readline.createInterface(process.stdin)) console.log(JSON.stringify(await eval(line) ?? null));
await server.close();
'''
MAIN = '''import props from "spritebake:props";
window.seen = [props];
window.latest = () => props;
props.subscribe((next) => seen.push(next));
'''
OVERLAY = '[...$$("vite-error-overlay")].map((one) => one.shadowRoot.querySelector(".window").textContent).join()'
BROKEN = '{"kind": "sprites", "source": "art",\n "atlaz": {}}'


class Server:
    def __init__(self, process):
        self.process = process
        self.port = self.run("server.httpServer.address().port")
        self.address = f"http://127.0.0.1:{self.port}/play/"

    def run(self, code):
        print(code, file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def get(self, path, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=TIMEOUT)
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        response.body = response.read()
        connection.close()
        return response


@contextmanager
def serving(game):
    game.write("server.js", SERVER)
    with subprocess.Popen(["node", "server.js"], cwd=game.root, text=True, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as process:
        try:
            yield Server(process)
            process.stdin.close()
            assert process.wait(TIMEOUT) == 0
        finally:
            process.kill()


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    with open_chromium(tmp_path_factory.mktemp("chromium")) as opened:
        yield opened


@pytest.fixture
def tab(chromium):
    yield chromium
    chromium.navigate("about:blank")


@pytest.fixture(autouse=True)
def props(game):
    game.rule("props", source="art", atlas={"max_size": 8}, export=["json-hash"])
    game.paint("art/box.png", RED)
    game.paint("art/__proto__.png", GREEN)
    game.write("index.html", '<body><script type="module" src="/main.js"></script>')
    game.write("main.js", MAIN)


def test_a_save_reaches_the_page_with_new_addresses_for_changed_files_only(game, tab):
    def has_the_output():
        return json.loads(tab.run("JSON.stringify(seen.at(-1).manifest)")) == game.manifest("props")

    with serving(game) as server:
        tab.navigate(server.address)
        until(lambda: tab.run("window.seen?.length"))
        page = f"page-{game.manifest('props')['sprites']['box']['page']}.png"
        red = (game.out / "props" / page).read_bytes()
        game.paint("art/box.png", BLUE)
        until(lambda: game.colors("props", "box") == {BLUE} and has_the_output())
        first, second = tab.run("seen.map((atlas) => atlas.urls)")
        assert len(first) == 2 and [path for path in first if first[path] != second[path]] == [page]
        assert server.get(first[page]).body == red
        assert server.get(second[page]).body == (game.out / "props" / page).read_bytes()
        assert tab.run("latest() === seen[1] && seen[0].manifest.sprites === seen[1].manifest.sprites")
        assert tab.run("new Promise((resolve) => seen[0].subscribe((next) => resolve(next === seen[1])))")

        game.paint("art/__proto__.png", GREEN, (8, 7))
        until(lambda: game.manifest("props")["sprites"]["__proto__"]["h"] == 7 and has_the_output())
        game.paint("art/ball.png", RED, (4, 4))
        until(lambda: '"ball"' in (game.root / "spritebake-env.d.ts").read_text() and has_the_output())
        rule = (game.root / "rules/props.json").rename(game.root / "rules/things.json")
        until(lambda: not (game.out / "props").exists())
        game.paint("art/ball.png", BLUE, (5, 5))
        rule.rename(game.root / "rules/props.json")
        until(lambda: game.colors("props", "ball") == {BLUE} and has_the_output())
        assert tab.run("seen.length") > 3
        tab.refresh()
        until(lambda: tab.run("window.seen?.length") == 1)
        assert has_the_output()


def test_an_error_shows_until_it_is_mended_in_a_page_that_opens_later_too(game, tab):
    game.run("bake")
    game.write("rules/props.json", BROKEN)
    with serving(game) as server:
        tab.navigate(server.address)
        for _ in range(2):
            until(lambda: "atlaz" in tab.run(OVERLAY) and tab.run("window.seen?.length"))
            assert "rules/props.json:2:2" in tab.run(OVERLAY) and '|  "atlaz": {}}' in tab.run(OVERLAY)
            tab.run("window.kept = true")
            game.rule("props", source="art")
            until(lambda: tab.run(OVERLAY) == "")
            assert tab.run("window.kept")
            game.write("rules/props.json", BROKEN)


def test_a_page_that_could_not_start_reloads_once_there_is_an_atlas(game, tab):
    (game.root / "rules/props.json").unlink()
    with serving(game) as server:
        tab.navigate(server.address)
        until(lambda: "holds no rule" in tab.run(OVERLAY))
        game.write("rules/props.json", BROKEN)
        until(lambda: "atlaz" in tab.run(OVERLAY))
        game.rule("props", source="art")
        until(lambda: tab.run("window.seen?.length") and tab.run(OVERLAY) == "")


def test_a_watcher_that_crashes_is_reported_and_a_reload_starts_another(game, tab):
    with serving(game) as server:
        tab.navigate(server.address)
        until(lambda: tab.run("window.seen?.length"))
        server.run('process.kill(Number(watchers()[0]), "SIGKILL")')
        until(lambda: "SIGKILL" in tab.run(OVERLAY))
        game.paint("art/box.png", BLUE, (5, 5))
        tab.refresh()
        until(lambda: tab.run("window.seen?.at(-1).manifest.sprites.box.w") == 5 and tab.run(OVERLAY) == "")


def test_only_listed_files_are_served_and_only_as_vite_allows(game):
    with serving(game) as server:
        address = server.run('server.ssrLoadModule("spritebake:props").then((it) => it.default.urls["page-0.png"])')
        response = server.get(address, Origin="http://other.example")
        assert (response.status, response.getheader("Content-Type")) == (200, "image/png")
        assert response.getheader("Access-Control-Allow-Origin") is None
        assert server.get(address, Host="other.example").status == 403
        for path in ["provenance.json", "page-1.png", "..%2f..%2fart%2fbox.png"]:
            assert server.get(address.replace("page-0.png", path)).status == 404


def test_a_restart_replaces_the_watcher_and_closing_ends_it(game):
    with serving(game) as server:
        width = 'server.ssrLoadModule("spritebake:props").then((it) => it.default.manifest.sprites.box.w)'
        assert server.run(width) == 8
        first, = server.run("watchers()")
        server.run("server.restart()")
        game.paint("art/box.png", BLUE, (5, 5))
        until(lambda: server.run(width) == 5)
        second, = server.run("watchers()")
        assert second != first
        assert not [name for names in server.run("server.watcher.getWatched()").values() for name in names
                    if name in (".spritebake", "page-0.png")]
        server.run("server.close()")
        assert server.run("watchers()") == []

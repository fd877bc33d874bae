"""Headless Chromium, which runs one module after another from a server on loopback and posts back what each drew."""
import base64
import functools
import http.server
import io
import json
import os
import queue
import signal
import subprocess
import threading
from contextlib import contextmanager

from PIL import Image

from project import REPOSITORY, TIMEOUT

PACKAGES = REPOSITORY / "build/engines/node_modules"
IMPORTS = {
    "pixi.js": "/packages/pixi.js/dist/pixi.mjs",
    "kaplay": "/packages/kaplay/dist/kaplay.mjs",
    "phaser": "/packages/phaser/dist/phaser.esm.js",
    "@esotericsoftware/spine-webgl": "/packages/@esotericsoftware/spine-webgl/dist/esm/spine-webgl.mjs",
}
FLAGS = ["--headless", "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-proxy-server",
         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]

# Starting the browser costs more than a test, so one page stays open and gives each test a new frame.
HOST = """<!doctype html><iframe width="640" height="480"></iframe><script type="module">
for (;;) document.querySelector("iframe").src = await (await fetch("/next")).text();
</script>"""

# An engine only warns about a missing frame and draws another, so a warning fails the test.
FRAME = """<!doctype html><meta charset="utf-8"><script type="importmap">%s</script><script>
const job = %s;
const post = (result) => fetch("result", {method: "POST", body: JSON.stringify(result)});
const finish = (canvas, facts = {}) => post({picture: canvas.toDataURL(), facts});
const fail = (...words) => post({error: words.join(" ")});
console.warn = console.error = fail;
addEventListener("error", (event) => fail(event.error?.stack ?? "a script did not load"), true);
addEventListener("unhandledrejection", (event) => fail(event.reason?.stack ?? event.reason));
</script><body><canvas width="320" height="240"></canvas><script type="module" src="main.js"></script>"""


class Handler(http.server.SimpleHTTPRequestHandler):
    extensions_map = {".mjs": "text/javascript", ".js": "text/javascript"}

    def do_GET(self):
        if self.path != "/next":
            return super().do_GET()
        self.send_response(200)
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(self.server.pages.get().encode())

    def do_POST(self):
        self.server.results[self.path].put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(204)
        self.end_headers()

    def log_message(self, *arguments):
        pass


class Browser:
    def __init__(self, root, server):
        self.root = root
        self.server = server

    def run(self, out, code, job):
        """Runs a module beside the atlases in `out`. It reads `job`; what it gives `finish` is returned."""
        name = f"run-{len(self.server.results)}"
        results = self.server.results[f"/{name}/result"] = queue.Queue()
        (self.root / name).symlink_to(out)
        (out / "main.js").write_text(code)
        (out / "index.html").write_text(FRAME % (json.dumps({"imports": IMPORTS}), json.dumps(job)))
        self.server.pages.put(f"/{name}/index.html")
        result = results.get(timeout=TIMEOUT)
        assert "error" not in result, result["error"]
        return Image.open(io.BytesIO(base64.b64decode(result["picture"].partition(",")[2]))), result["facts"]


def chromium(profile):
    # Chromium refuses to start its sandbox as root.
    return ["chromium", *FLAGS, *(["--no-sandbox"] if os.geteuid() == 0 else []), f"--user-data-dir={profile}"]


def screenshot(page):
    """An HTML file as Chromium shows it on a clear background."""
    picture = page.with_suffix(".png")
    subprocess.run([*chromium(page.parent / "profile"), f"--screenshot={picture}", "--window-size=640,640",
                    "--default-background-color=00000000", page.as_uri()],
                   check=True, capture_output=True, timeout=TIMEOUT)
    return Image.open(picture).convert("RGBA")


@contextmanager
def open_browser(root):
    assert PACKAGES.is_dir(), f"there is no {PACKAGES}; run scripts/test-engines"
    (root / "packages").symlink_to(PACKAGES)
    (root / "index.html").write_text(HOST)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=root)) as server:
        server.pages, server.results = queue.Queue(), {}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        command = [*chromium(root / "profile"), f"http://127.0.0.1:{server.server_port}/"]
        with (root / "chromium.log").open("w") as log, \
                subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True) as process:
            try:
                yield Browser(root, server)
            finally:
                os.killpg(process.pid, signal.SIGKILL)
                server.shutdown()

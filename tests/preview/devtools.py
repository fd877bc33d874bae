"""Headless Chromium, driven over its DevTools pipe, which reaches pages opened from files and presses real keys."""
import base64
import json
import os
import select
import signal
import subprocess
import time
from contextlib import contextmanager

from browser import FLAGS
from project import TIMEOUT
from tabs import Tab

KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36,
             "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}
PAGE_REPLACED = ("Inspected target navigated or closed", "Execution context was destroyed.",
                 "Cannot find default execution context")


class PageReplaced(Exception):
    """The tab loaded a new page before the old one answered."""


class ChromiumTab(Tab):
    def __init__(self, process):
        self.process = process
        self.unread = b""
        self.calls = 0
        self.errors = []
        self.session = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        self.call("Runtime.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.resize(*self.SIZE)

    def _receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], TIMEOUT)[0], "Chromium does not answer"
            more = os.read(self.process.stdout.fileno(), 1 << 20)
            assert more, "Chromium has ended; see chromium.log"
            self.unread += more
        message, _, self.unread = self.unread.partition(b"\0")
        return json.loads(message)

    def call(self, method, **params):
        self.calls += 1
        request = {"id": self.calls, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while (message := self._receive()).get("id") != self.calls:
            if message.get("method") == "Runtime.exceptionThrown":
                self.errors.append(message["params"]["exceptionDetails"])
        if message.get("error", {}).get("message") in PAGE_REPLACED:
            raise PageReplaced(method)
        assert "error" not in message, message["error"]
        return message["result"]

    def run(self, code):
        """The value of some JavaScript, awaited if it is a promise. As in the console, `$` and `$$` find elements.

        A reload can end the page before it answers. The new page then runs the code.
        """
        deadline = time.monotonic() + TIMEOUT
        while True:
            try:
                done = self.call("Runtime.evaluate", expression=code, awaitPromise=True, returnByValue=True,
                                 includeCommandLineAPI=True)
                break
            except PageReplaced:
                assert time.monotonic() < deadline, f"no page lasted long enough to run: {code}"
        assert "exceptionDetails" not in done, done["exceptionDetails"]
        return done["result"].get("value")

    def navigate(self, address):
        self.call("Page.navigate", url=address)

    def refresh(self):
        self.call("Page.reload")

    def resize(self, width, height):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def press(self, *keys):
        for key in keys:
            text = {"Enter": "\r"}.get(key, "" if key in KEY_CODES else key)
            for event in ("keyDown", "keyUp"):
                self.call("Input.dispatchKeyEvent", type=event, key=key, text=text,
                          windowsVirtualKeyCode=KEY_CODES.get(key, 0))

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))


@contextmanager
def open_chromium(root):
    # Chromium refuses to start its sandbox as root.
    command = ["chromium", *FLAGS, *(["--no-sandbox"] if os.geteuid() == 0 else []), "--disable-gpu",
               "--remote-debugging-pipe", f"--user-data-dir={root / 'profile'}"]
    # It reads descriptor 3 and writes 4.
    with (root / "chromium.log").open("w") as log, \
            subprocess.Popen(["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh", *command], stdin=subprocess.PIPE,
                             stdout=subprocess.PIPE, stderr=log, start_new_session=True) as process:
        try:
            yield ChromiumTab(process)
        finally:
            os.killpg(process.pid, signal.SIGKILL)

"""Headless Firefox, driven over Marionette, which it serves on a loopback port of its own choice."""
import json
import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager

from project import TIMEOUT
from tabs import Tab

# With these it looks up no host, so it reaches nothing but the files that a test gives it.
PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0, "browser.startup.page": 0,
               "network.captive-portal-service.enabled": False, "network.connectivity-service.enabled": False,
               "focusmanager.testmode": True, "ui.prefersReducedMotion": 0}
KEYS = {"Tab": "\ue004", "Enter": "\ue006", "Escape": "\ue00c", "PageUp": "\ue00e", "PageDown": "\ue00f",
        "End": "\ue010", "Home": "\ue011", "ArrowLeft": "\ue012", "ArrowUp": "\ue013", "ArrowRight": "\ue014",
        "ArrowDown": "\ue015"}

# Marionette reports no exceptions of the page, so the page gathers its own, from the first script that is run in it.
EVALUATE = """
if (!window.thrown) {
  window.thrown = [];
  window.addEventListener("error", (event) => window.thrown.push(event.message));
  window.addEventListener("unhandledrejection", (event) => window.thrown.push(String(event.reason)));
  window.$ = (selector) => document.querySelector(selector);
  window.$$ = (selector) => [...document.querySelectorAll(selector)];
}
return Promise.resolve(window.eval(arguments[0])).then((value) => [value, window.thrown.splice(0)]);
"""


class FirefoxTab(Tab):
    def __init__(self, stream):
        self.stream = stream
        self.errors = []
        self._receive()
        self.call("WebDriver:NewSession")
        self.navigate("about:blank")
        self.resize(*self.SIZE)

    def _receive(self):
        length = b""
        while (digit := self.stream.read(1)) != b":":
            assert digit, "Firefox has ended; see firefox.log"
            length += digit
        return json.loads(self.stream.read(int(length)))

    def call(self, command, **parameters):
        request = json.dumps([0, 0, command, parameters]).encode()
        self.stream.write(b"%d:%s" % (len(request), request))
        self.stream.flush()
        _, _, error, result = self._receive()
        assert not error, error
        return result

    def run(self, code):
        value, errors = self.call("WebDriver:ExecuteScript", script=EVALUATE, args=[code])["value"]
        self.errors += errors
        return value

    def navigate(self, address):
        self.call("WebDriver:Navigate", url=address)

    def refresh(self):
        self.call("WebDriver:Refresh")

    def resize(self, width, height):
        frame = self.run("outerHeight - innerHeight")
        self.call("WebDriver:SetWindowRect", width=width, height=height + frame)
        self.wait(f"innerWidth == {width}")

    def press(self, *keys):
        strokes = [{"type": event, "value": KEYS.get(key, key)} for key in keys for event in ("keyDown", "keyUp")]
        self.call("WebDriver:PerformActions", actions=[{"type": "key", "id": "keyboard", "actions": strokes}])


@contextmanager
def open_firefox(root):
    preferences = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items())
    (root / "user.js").write_text("".join(preferences))
    command = ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", root]
    with (root / "firefox.log").open("w") as log, \
            subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | {"HOME": str(root)},
                             start_new_session=True) as process:
        try:
            port, deadline = root / "MarionetteActivePort", time.monotonic() + 2 * TIMEOUT
            while not (port.exists() and port.read_text()):
                assert process.poll() is None and time.monotonic() < deadline, "Firefox did not start; see firefox.log"
                time.sleep(0.05)
            with socket.create_connection(("127.0.0.1", int(port.read_text())), 2 * TIMEOUT) as connection:
                yield FirefoxTab(connection.makefile("rwb"))
        finally:
            os.killpg(process.pid, signal.SIGKILL)

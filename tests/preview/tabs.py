"""What a test can do with a browser's tab. A driver adds `run`, `navigate`, `refresh`, `press` and `resize`."""
import json
import time
from urllib.parse import urlencode

from project import TIMEOUT


class Tab:
    SIZE = (1280, 760)

    def wait(self, code):
        """The first true value of some JavaScript."""
        deadline = time.monotonic() + TIMEOUT
        while not (value := self.run(code)):
            assert not self.errors, self.errors
            assert time.monotonic() < deadline, f"this never came true: {code}"
            time.sleep(0.02)
        return value

    def visit(self, address):
        self.navigate(address)
        self.wait(f"document.readyState == 'complete' && location.protocol == '{address.partition(':')[0]}:'")

    def open(self, folder, **place):
        """Opens the preview in a folder, at the `atlas` and `view` given, and waits until it shows something."""
        self.visit("about:blank")
        self.visit(f"{(folder / 'index.html').as_uri()}#{urlencode(place)}")
        self.wait("$('#view').hasChildNodes()")

    def reload(self):
        self.run("window.isOld = true")
        self.refresh()
        self.wait("!window.isOld && $('#view')?.hasChildNodes()")

    def texts(self, selector):
        return self.run(f"$$({json.dumps(selector)}).map((found) => found.textContent)")

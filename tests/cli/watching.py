"""A running `spritebake watch`, and ways to wait for it that do not depend on its speed."""
import queue
import subprocess
import threading
import time
from contextlib import contextmanager

from project import TIMEOUT


def until(condition):
    """Waits for `condition` to hold. Output that is being replaced cannot be read, which counts as not yet."""
    deadline = time.monotonic() + TIMEOUT
    while time.monotonic() < deadline:
        try:
            if condition():
                return
        except (OSError, KeyError):
            pass
        time.sleep(0.01)
    raise AssertionError("the condition never held")


class Watch:
    def __init__(self, process):
        self.process = process
        self._lines = queue.SimpleQueue()
        self.reader = threading.Thread(target=self._read)
        self.reader.start()

    def _read(self):
        for line in self.process.stdout:
            self._lines.put(line)
        self._lines.put(None)

    def expect(self, text):
        """Waits for a line that holds `text`, and returns all that was printed since the last call."""
        printed = ""
        while text not in printed:
            line = self._lines.get(timeout=TIMEOUT)
            assert line is not None, f"watch ended after:\n{printed}"
            printed += line
        return printed


@contextmanager
def watching(project, *arguments, prefix=()):
    """Yields once the first bakes are done. `prefix` is a command that runs the program."""
    with subprocess.Popen([*prefix, project.program, "watch", *arguments], cwd=project.root, text=True,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        watch = Watch(process)
        try:
            watch.first = watch.expect("watching for changes")
            yield watch
        finally:
            process.kill()
            watch.reader.join()

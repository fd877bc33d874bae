"""Serves a game with Vite, and saves art while it runs."""
import base64
import io
import os
import re
import signal
import subprocess
import time
from contextlib import contextmanager

from PIL import Image

from project import TIMEOUT


@contextmanager
def serving(node_modules, folder, command):
    """Runs `vite dev` or `vite preview` in a folder, and gives its address."""
    log = folder.parent / f"vite-{command}.log"
    with log.open("w") as output, subprocess.Popen(
            [node_modules / ".bin/vite", command, "--host", "127.0.0.1"], cwd=folder, stdin=subprocess.DEVNULL,
            stdout=output, stderr=output, env={**os.environ, "NO_COLOR": "1"}, start_new_session=True) as process:
        try:
            deadline = time.monotonic() + TIMEOUT
            while not (address := re.search(r"http://127\.0\.0\.1:\d+/", log.read_text())):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            yield address[0]
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)


def decoded(picture):
    """A PNG file in base 64, or in a data: address."""
    return Image.open(io.BytesIO(base64.b64decode(picture.rpartition(",")[2]))).convert("RGBA")


def eventually(check):
    """Calls `check` until its assertions hold, and returns what it gives."""
    deadline = time.monotonic() + TIMEOUT
    while True:
        try:
            return check()
        except AssertionError:
            if time.monotonic() > deadline:
                raise
        time.sleep(0.1)


def replace(path, content):
    """Saves an image or a text in one step, so that no bake reads half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(".draft")
    draft.write_text(content) if isinstance(content, str) else content.save(draft, "PNG")
    draft.replace(path)

"""The folder lock, signals and the terminal. Holding the lock stops a bake at a known point, so nothing here races."""
import json
import os
import pty
import re
import select
import signal
import termios
import time
from contextlib import ExitStack, suppress

import pytest

from project import GOLD, TIMEOUT, contents, locked


def read_line(descriptor):
    line = b""
    while not line.endswith(b"\n"):
        assert select.select([descriptor], [], [], TIMEOUT)[0], "the program printed no line"
        byte = os.read(descriptor, 1)
        assert byte, f"the program ended after {line!r}"
        line += byte
    return line.decode()


def wait_until_blocked(process):
    assert "waiting for another spritebake" in read_line(process.stderr.fileno())


def test_a_bake_waits_for_the_folder_whatever_its_cache(project):
    with ExitStack() as lock:
        lock.enter_context(locked(project.out / "props"))
        with project.start("bake", "props", "--cache", "elsewhere") as bake:
            wait_until_blocked(bake)
            assert contents(project.out) == {}
            lock.close()
            assert bake.wait(TIMEOUT) == 0
    assert len(project.manifest("props")["sprites"]) == 2


def test_the_lock_holds_up_no_other_atlas(project):
    with locked(project.out / "props"):
        assert "waiting" not in project.run("bake", "units").stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_wait_and_keeps_the_output(baked, number):
    before = contents(baked.out)
    baked.paint("art_src/props/box.png", GOLD)
    with locked(baked.out / "props"), baked.start("bake", "--json") as bake:
        wait_until_blocked(bake)
        bake.send_signal(number)
        printed, messages = bake.communicate(timeout=TIMEOUT)
    assert bake.returncode == -number  # and not an exit status, so that a shell loop around it stops too
    assert "interrupted" in messages
    assert json.loads(printed)["result"] == "error"
    assert contents(baked.out) == before
    baked.run("bake")
    assert baked.colors("props", "box") == {GOLD}


def slow_bake_on_a_terminal(project, columns, term):
    """What the terminal receives from a bake that has taken long enough to earn a bar."""
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, columns))
    with open(screen, "rb", buffering=0) as reader, ExitStack() as lock:
        lock.enter_context(locked(project.out / "units"))
        with project.start("bake", "units", "-j", "1", stderr=terminal, env={**os.environ, "TERM": term}) as bake:
            os.close(terminal)
            assert "waiting" in read_line(screen)
            time.sleep(0.3)  # the bar is due after 0.2 s, and any longer wait does as well
            lock.close()
            assert bake.wait(TIMEOUT) == 0
        received = b""
        with suppress(OSError):  # how Linux says that a terminal has no writer left
            while chunk := reader.read(4096):
                received += chunk
    return received.decode()


def test_a_terminal_gets_a_bar_that_is_erased_at_the_end(project):
    received = slow_bake_on_a_terminal(project, 80, "xterm")
    assert re.search(r"units: \w+ +\[[#.]+\] \d+/\d+", received)
    assert received.endswith("\r\x1b[K")


def test_the_bar_never_wraps(project):
    bars = slow_bake_on_a_terminal(project, 20, "xterm").split("\r\x1b[K")
    assert max(map(len, bars)) == 19


def test_a_dumb_terminal_gets_no_escape_codes(project):
    assert "\x1b" not in slow_bake_on_a_terminal(project, 80, "dumb")


@pytest.mark.parametrize("settings, colored", [({}, True), ({"NO_COLOR": "1"}, False)])
def test_a_terminal_gets_colours_unless_they_are_turned_off(project, settings, colored):
    project.write("art_src/props/box.png", "")
    screen, terminal = pty.openpty()
    plain = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    with project.start("bake", "props", stderr=terminal, env={**plain, "TERM": "xterm", **settings}):
        lines = iter(lambda: read_line(screen), "")
        assert ("\x1b[1;31merror:\x1b[0m" in next(line for line in lines if "error:" in line)) == colored
    os.close(terminal)
    os.close(screen)

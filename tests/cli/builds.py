"""A project under a build system, set up by the snippets of docs/build/."""
import os
import re
import subprocess
import time

from project import REPOSITORY, TIMEOUT


def snippets(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (REPOSITORY / f"docs/build/{page}.md").read_text(), re.S)


def pass_a_tick(folder):
    """Waits until a file saved now is dated later than any saved so far, as it is when a person saves it."""
    now = time.time_ns()
    probe = folder / "tick"
    probe.touch()
    while probe.stat().st_mtime_ns <= now:
        time.sleep(0.001)
        probe.touch()


def shell(project, *command, status=0):
    """Runs a command in the project with spritebake on the PATH, and returns all that it printed."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "CMAKE_"))}
    environment["PATH"] = f"{project.program.parent}:{os.environ['PATH']}"
    done = subprocess.run(command, cwd=project.root, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, errors="replace", timeout=TIMEOUT)
    assert (done.returncode == 0) == (status == 0), done.stdout
    pass_a_tick(project.root.parent)
    return done.stdout


class Build:
    def __init__(self, project, out, *command):
        self.project = project
        self.command = command
        project.out = out

    def run(self, status=0):
        return shell(self.project, *self.command, status=status)

    def bakes(self):
        return re.search(r"^props: ", self.run(), re.M) is not None

    def bakes_once(self):
        return [self.bakes(), self.bakes()] == [True, False]

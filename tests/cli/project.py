"""A project folder, and the program as a user runs it there."""
import fcntl
import json
import os
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import jsonschema
import numpy as np
from PIL import Image

REPOSITORY = Path(__file__).resolve().parents[2]
RED, GREEN, BLUE, GOLD = (200, 40, 40, 255), (40, 160, 60, 255), (50, 70, 200, 255), (240, 200, 60, 255)

# In seconds. It only turns a hang into a failure; no test depends on speed.
TIMEOUT = int(os.environ.get("SPRITEBAKE_TEST_TIMEOUT", 120))


def schema(name):
    """A validator for schemas/NAME.schema.json that finds the schemas it refers to beside it."""
    path = REPOSITORY / "schemas" / f"{name}.schema.json"
    document = json.loads(path.read_text())
    return jsonschema.Draft202012Validator(document, resolver=jsonschema.RefResolver(path.as_uri(), document))


def noise(size, seed):
    """Opaque pixels of this width and height, which differ for each seed."""
    pixels = np.random.default_rng(seed).integers(0, 256, (size[1], size[0], 4), dtype=np.uint8)
    pixels[..., 3] = 255
    return pixels


def contents(folder):
    """The bytes of every file under a folder, by path."""
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@contextmanager
def locked(folder):
    """Holds the lock that a bake takes on an atlas's folder: the flock, and the name that the npm package goes by."""
    folder.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        stat = os.fstat(descriptor)
        with socket.socket(socket.AF_UNIX) as name:
            name.bind(f"\0spritebake-{stat.st_dev:x}-{stat.st_ino:x}".ljust(108, "."))
            yield
    finally:
        os.close(descriptor)


class Project:
    def __init__(self, program, root):
        self.program = program
        self.root = root
        self.out = root / "out"
        self.cache = root / ".spritebake"

    def _new_file(self, name):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def write(self, name, content):
        self._new_file(name).write_bytes(content.encode() if isinstance(content, str) else content)

    def rule(self, name, kind="sprites", **keys):
        self.write(f"rules/{name}.json", json.dumps({"kind": kind, **keys}))

    def paint(self, name, color, size=(8, 8)):
        Image.new("RGBA", size, color).save(self._new_file(name))

    def save(self, name, pixels):
        Image.fromarray(pixels, "RGBA").save(self._new_file(name))

    def run(self, *arguments, status=0, cwd=None, env=None, **options):
        """Runs the program to its end, and checks its exit status unless it is None. `env` adds to the environment."""
        done = subprocess.run([self.program, *arguments], cwd=cwd or self.root, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, errors="replace", timeout=TIMEOUT,
                              env={**os.environ, **(env or {})}, **options)
        assert status in (None, done.returncode), done.stdout + done.stderr
        return done

    def report(self, *arguments, status=0):
        """What the command prints with --json, which must fit the schema."""
        report = json.loads(self.run(*arguments, "--json", status=status).stdout)
        schema("report").validate(report)
        return report

    @contextmanager
    def start(self, *arguments, stderr=subprocess.PIPE, env=None):
        """Runs the program in the background, and kills it if it outlives the block."""
        with subprocess.Popen([self.program, *arguments], cwd=self.root, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, stderr=stderr, text=True, env=env) as process:
            try:
                yield process
            finally:
                process.kill()

    def manifest(self, atlas):
        return json.loads((self.out / atlas / "manifest.json").read_text())

    def stored(self, atlas, sprite, map_name=None):
        """The box of a baked sprite, on its page or on that page's twin for a map."""
        manifest = self.manifest(atlas)
        entry = manifest["sprites"][sprite]
        box = (entry["x"], entry["y"], entry["x"] + entry["w"], entry["y"] + entry["h"])
        page = manifest["pages"][entry["page"]]
        with Image.open(self.out / atlas / (page["maps"][map_name] if map_name else page["file"])) as image:
            return np.asarray(image.convert("RGBA").crop(box))

    def pixels(self, atlas, sprite):
        """The trimmed pixels of a baked sprite, row by row."""
        return list(map(tuple, self.stored(atlas, sprite).reshape(-1, 4).tolist()))

    def colors(self, atlas, sprite):
        return set(self.pixels(atlas, sprite))

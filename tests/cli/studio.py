"""A project whose character art is bought from the mock, and from nowhere else."""
import os

from pixellab_mock import DIRECTIONS, KEY, figure, png

FRAMES = [name for direction in DIRECTIONS
          for name in [f"rotations/{direction}.png", *(f"walk4/{direction}/frame_{n}.png" for n in range(4))]]


class Studio:
    """The rule `dolls` has the body ada, which is drawn, and prompts for two items and an NPC."""

    def __init__(self, project, mock):
        self.project, self.mock = project, mock
        self.art = project.root / "art_src/dolls"
        self.rule()
        self.draw_body("ada")

    def rule(self, **keys):
        items = {"hat_cap": {"prompt": "a cap"}, "hat_hood": {"prompt": "a hood"}}
        npcs = {"smith": {"prompt": "a smith", "portrait": "a sooty face"}}
        self.project.rule("dolls", "characters", **{"source": "art_src/dolls", "items": items, "npcs": npcs, **keys})

    def draw_body(self, name, side=64):
        for number, frame in enumerate(FRAMES):
            self.project.write(f"art_src/dolls/{name}/{frame}", png(figure(side, number)))

    def words(self, *words):
        return ["generate", "dolls", *words, "--poll-seconds", "0.001", "--base-url", self.mock.origin + "/v2"]

    def run(self, *words, status=0, key=KEY):
        done = self.project.run(*self.words(*words), status=status, env={"PIXELLAB_API_KEY": key})
        assert KEY not in done.stdout + done.stderr
        return done

    def buy_cap(self, *flags, status=0):
        return self.run("items", "hat_cap", "--yes", *flags, status=status)

    def start(self, *words):
        return self.project.start(*self.words(*words), env=self.environment())

    def environment(self):
        return {**os.environ, "PIXELLAB_API_KEY": KEY}

    def pending(self):
        return sorted((self.project.root / "art_src/.pending").glob("[!.]*"))

    def has_cap(self):
        return (self.art / "ada/items/hat_cap").exists()

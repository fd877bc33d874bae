"""Work stays near `--memory`, and work that must fail is refused before it is done."""
import os
import subprocess

import pytest
from PIL import Image

from aseprite_project import ase
from project import RED, contents, noise

MIB = 1 << 20
SANITIZED = "SPRITEBAKE_SANITIZED" in os.environ


def peak_memory(project, *arguments, status=0):
    """Returns the program's messages, and the most memory that it held."""
    done = subprocess.run(["/usr/bin/time", "--quiet", "--format=%M", project.program, *arguments], cwd=project.root,
                          capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    # A sanitizer's own memory would be counted too.
    return done.stderr, 0 if SANITIZED else int(done.stderr.split()[-1]) * 1024


@pytest.mark.parametrize("atlas, size", [({"trim": False}, "8192x8192, and"), ({}, "8000x8000 when trimmed"),
                                         ({"filter": "smooth"}, "at least 8000x8000 when trimmed")])
def test_a_sprite_that_no_page_can_hold_is_refused_from_its_size(empty, atlas, size):
    (empty.root / "art").mkdir()
    image = Image.new("RGBA", (512, 512))
    image.paste(RED, (5, 5, 505, 505))
    image.save(empty.root / "art/sky.png")
    empty.rule("a", source="art", atlas={"scales": [1, 16], **atlas})
    messages, peak = peak_memory(empty, "bake", status=1)
    assert f'at scale 16, the sprite "sky" is {size}' in messages
    assert peak < 100 * MIB


@pytest.mark.parametrize("filter", ["nearest", "smooth"])
def test_a_large_canvas_fits_if_its_trimmed_sprite_does(empty, filter):
    (empty.root / "art").mkdir()
    image = Image.new("RGBA", (64, 64))
    image.paste(RED, (9, 9, 24, 24))
    image.save(empty.root / "art/gem.png")
    empty.rule("a", source="art", atlas={"scales": [4], "filter": filter, "max_size": 64})
    empty.run("bake")
    assert empty.manifest("a")["sprites"]["gem"]["w"] == (60 if filter == "nearest" else 64)


@pytest.mark.skipif(SANITIZED, reason="it measures only memory")
def test_large_sprites_take_turns(empty):
    """Each is 16 MiB, so eight threads at once would take several times the bound."""
    for number in range(8):
        empty.paint(f"art/sky{number}x.png", (number, 0, 0, 255), (2048, 2048))
    empty.rule("a", source="art")
    for command in [["bake"], ["verify"], ["preview", "-o", "site"]]:
        assert peak_memory(empty, *command, "-j", "8", "--memory", "16M")[1] < 110 * MIB, command


@pytest.mark.skipif(SANITIZED, reason="it measures only memory")
def test_pages_that_wait_for_their_digests_stay_in_the_budget(empty):
    """The pages come to 36 MiB. The first `verify` finds all of them missing, and so keeps them for its report."""
    (empty.root / "art").mkdir()
    for number in range(48):
        Image.fromarray(noise((512, 512), number)[..., :3]).save(empty.root / f"art/s{number}x.tga")
    flags = ["--memory", "4M", "-j", "2"]
    empty.rule("a", source="art", atlas={"max_size": 512, "compression": "fast"})
    plain = peak_memory(empty, "bake", *flags, "--out", "plain", "--cache", "plain-cache")[1]
    empty.rule("a", source="art", atlas={"max_size": 512, "compression": "fast", "page_name": "{hash}"})
    for command, status in [("verify", 1), ("bake", 0), ("verify", 0)]:
        assert peak_memory(empty, command, *flags, status=status)[1] < plain + 16 * MIB, command
    empty.run("verify", "--files")


def test_with_no_cache_a_file_of_frames_is_decoded_twice_at_most(empty):
    def frame(file, number):
        return [ase.cel(0, Image.new("RGBA", (20 + number % 7, 30 - number % 5), (file, number, 0, 255)))]

    for file in range(3):
        frames = [frame(file, number) for number in range(40)]
        frames[0].insert(0, ase.layer("art"))
        empty.write(f"art/fx{file}x.aseprite", ase.document((32, 32), *frames))
    [report] = empty.report("pack", "art", "-o", "small", "--memory", "4K")["atlases"].values()
    assert 3 < report["files_decoded"] <= 6
    empty.run("pack", "art", "-o", "large")
    assert contents(empty.root / "small") == contents(empty.root / "large")

"""The package's command beside the native program. scripts/test-npm also gives it some of the tests in tests/cli."""
import itertools
import resource
import shutil
import struct
import zlib

import pytest
from PIL import Image

from paintings import write_working_files
from project import GOLD, RED, REPOSITORY, TIMEOUT, Project, contents, locked, noise
from watching import until, watching


@pytest.fixture
def both(game, command):
    """One project, as the native program and as the package run it."""
    game.paint("art/box.png", RED)
    game.rule("a", source="art")
    return {"native": game, "package": Project(command, game.root)}


def test_every_kind_has_the_native_bytes(both):
    native, package = both.values()
    shutil.copytree(REPOSITORY / "rules", native.root / "rules", dirs_exist_ok=True)
    (native.root / "art_src").symlink_to(REPOSITORY / "art_src")
    native.save("art/noise.png", noise((70, 50), 1))
    native.rule("a", source="art", atlas={"image": ["png", "bc7"], "scales": [1, 0.75]},
                export=["json-hash", "cpp"])
    write_working_files(native)
    native.write("art/blob.svg", '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle r="7"/></svg>')
    package.run("bake")
    native.run("bake", "--out", "native", "--cache", "native-cache")
    ours, theirs = contents(package.out), contents(native.root / "native")
    assert [name for name in sorted({*ours, *theirs}) if ours.get(name) != theirs.get(name)] == []


@pytest.mark.parametrize("compression", ["default", "best"])
def test_bands_that_no_filter_shrinks_have_the_native_bytes(both, compression):
    """The filters' scores for such a band pass 32 bits."""
    native, package = both.values()
    native.save("art/noise.png", noise((400, 1500), 1))
    native.rule("a", source="art", atlas={"compression": compression})
    package.run("bake")
    native.run("bake", "--out", "native", "--cache", "native-cache")
    assert contents(package.out) == contents(native.root / "native")


def test_a_webp_chunk_of_nearly_four_gigabytes_ends_the_search(both):
    """The sum of its length and its head is 0 in 32 bits."""
    package = both["package"]
    Image.fromarray(noise((4, 4), 1)).save(package.root / "art/odd.webp", lossless=True)
    with open(package.root / "art/odd.webp", "ab") as file:
        file.write(b"JUNK\xf8\xff\xff\xff")
    package.run("bake")
    assert (package.stored("a", "odd") == noise((4, 4), 1)).all()


def test_a_png_chunk_of_nearly_four_gigabytes_is_damage(both):
    """The sum of its length and its head is 0 in 32 bits."""
    package = both["package"]
    file = (package.root / "art/box.png").read_bytes()
    package.write("art/box.png", file[:33] + b"\xff\xff\xff\xf4tEXt" + file[33:])
    assert "cut short" in package.run("bake", status=1).stderr


def test_a_png_file_whose_best_ratio_passes_32_bits_is_read(both):
    """1,032 times the length of its data is a little over 2^32."""
    package = both["package"]
    rows = zlib.compress(bytes(1 + 256 * 4) * 256).ljust(4_161_791, b"\0")
    chunks = [(b"IHDR", struct.pack(">IIBBBBB", 256, 256, 8, 6, 0, 0, 0)), (b"IDAT", rows), (b"IEND", b"")]
    package.write("art/box.png", b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        for kind, data in chunks))
    package.run("bake")
    assert package.manifest("a")["sprites"]["box"]["size"] == [256, 256]


def test_the_two_programs_take_turns_with_one_cache(both):
    for number, project in enumerate([*both.values()] * 2):
        project.save("art/box.png", noise((9, 9 + number), number))
        project.run("bake")
        assert (project.stored("a", "box") == noise((9, 9 + number), number)).all()


@pytest.mark.parametrize("first, second", list(itertools.product(["native", "package"], repeat=2)))
def test_bakes_wait_for_each_other_and_a_killed_one_leaves_no_lock(both, first, second):
    # The first holds the output's lock while it waits for the cache's.
    with locked(both[first].cache / "a.cache"), both[first].start("bake") as holder:
        assert ".spritebake/a" in holder.stderr.readline()
        with both[second].start("bake", "--cache", "other") as waiter:
            assert 'waiting for another spritebake to finish with "out/a"' in waiter.stderr.readline()
            assert contents(both[first].out) == {}
            holder.kill()
            assert waiter.wait(TIMEOUT) == 0
    assert sorted(contents(both[first].out)) == ["a/manifest.json", "a/page-0.png", "a/provenance.json"]


def test_a_drive_whose_listings_have_no_kinds_is_read(both):
    package = both["package"]
    package.paint("art/héros/épée.png", GOLD)
    package.write("kindless.cjs", '''const files = process.binding("fs"), { readdir } = files;
        files.readdir = (...given) => {
            const listing = readdir(...given);
            if (given[2]) listing[1].fill(require("node:fs").constants.UV_DIRENT_UNKNOWN);
            return listing;
        };''')
    Project("node", package.root).run("--require", "./kindless.cjs", package.program, "bake")
    assert package.colors("a", "héros/épée") == {GOLD}


def test_watch_follows_a_renamed_folder_where_watches_go_by_path(both, monkeypatch):
    package = both["package"]
    package.paint("art/old/deep/gem.png", RED)
    # As on macOS, a watch hears only of what lies under the path that it was given.
    package.write("by_path.cjs", '''const fs = require("node:fs"), { watch } = fs;
        fs.watch = (path, options, hear) => {
            const kept = Buffer.from(path);
            return watch(path, options, (...event) => fs.existsSync(kept) && hear(...event));
        };''')
    monkeypatch.setenv("NODE_OPTIONS", "--require ./by_path.cjs")
    with watching(package):
        (package.root / "art/old").rename(package.root / "art/new")
        until(lambda: package.colors("a", "new/deep/gem") == {RED})
        for color in (GOLD, RED):
            package.paint("art/new/deep/gem.png", color)
            until(lambda: package.colors("a", "new/deep/gem") == {color})


def test_a_full_disk_keeps_the_old_atlas(both):
    package = both["package"]
    package.run("bake")
    before = contents(package.out)
    package.save("art/noise.png", noise((300, 300), 1))
    done = package.run("bake", status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000,) * 2))
    assert "free some space" in done.stderr
    assert contents(package.out) == before


def test_running_out_of_memory_names_the_native_program(both):
    package = both["package"]
    package.run("bake")
    before = contents(package.out)
    package.paint("art/huge.png", GOLD, (8192, 8192))
    package.rule("a", source="art", atlas={"max_size": 16384})
    # This lets WebAssembly's memory grow to 192 MiB in place of 4 GiB.
    node = Project("node", package.root)
    messages = node.run("--wasm-max-mem-pages=3072", package.program, "bake", status=1).stderr
    assert "out of memory" in messages and "native spritebake" in messages
    assert contents(package.out) == before


def test_what_the_package_lacks_is_refused_by_name(both):
    package = both["package"]
    assert "not in the npm package" in package.run("generate", "a", "ledger", status=1).stderr
    package.rule("a", source="art", atlas={"image": "astc"})
    assert "ASTC" in package.run("bake", status=1).stderr

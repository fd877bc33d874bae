"""JPEG, GIF, WebP, BMP and TGA files, animated files, and PNG files with harmless damage. Pillow is the reference."""
import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageOps, ImageSequence

from aseprite_project import ase
from project import BLUE, GOLD, GREEN, RED, contents


def noise(w=24, h=16, seed=0):
    return Image.fromarray(np.random.default_rng(seed).integers(1, 256, (h, w, 4), np.uint8))


def saved(image, kind, **options):
    image.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


def visible(image):
    return [pixel if pixel[3] else (0, 0, 0, 0) for pixel in image.convert("RGBA").getdata()]


def bake(project, files, *flags, status=0, **keys):
    for name, content in files.items():
        project.write(f"art/{name}", content)
    project.rule("a", **{"source": "art", "atlas": {"trim": False}, **keys})
    return project.run("bake", *flags, status=status).stderr


STILLS = {
    "grey.jpg": ("L", "JPEG", {}), "photo.JPEG": ("RGB", "JPEG", {"subsampling": 2}),
    "steps.jpg": ("RGB", "JPEG", {"progressive": True}), "a.gif": ("P", "GIF", {"interlace": True, "transparency": 3}),
    "exact.webp": ("RGBA", "WEBP", {"lossless": True}), "lossy.webp": ("RGBA", "WEBP", {}),
    "rgb.bmp": ("RGB", "BMP", {}), "indexed.bmp": ("P", "BMP", {}), "bits.bmp": ("1", "BMP", {}),
    "plain.tga": ("RGBA", "TGA", {}), "runs.tga": ("RGB", "TGA", {"rle": True, "orientation": 1}),
    "misnamed.png": ("RGB", "JPEG", {}),
}


def still(name):
    mode, kind, options = STILLS[name]
    return saved(noise().convert("RGB").convert(mode) if mode == "P" else noise().convert(mode), kind, **options)


def test_each_type_gives_pillows_pixels(empty):
    bake(empty, {name: still(name) for name in STILLS}, "--strict")
    for name in STILLS:
        assert empty.pixels("a", name.split(".")[0]) == visible(Image.open(io.BytesIO(still(name)))), name


def test_a_jpeg_is_turned_as_its_exif_says_and_inks_become_light(empty):
    files = {}
    for orientation in range(1, 9):
        (exif := Image.Exif())[0x0112] = orientation
        files[f"{orientation}x.jpg"] = saved(noise().convert("RGB"), "JPEG", exif=exif)
    bake(empty, files | {"ink.jpg": saved(Image.new("CMYK", (8, 8), (255, 0, 100, 51)), "JPEG", quality=100)})
    for name, content in files.items():
        assert empty.pixels("a", name[:2]) == visible(ImageOps.exif_transpose(Image.open(io.BytesIO(content)))), name
    assert empty.colors("a", "ink") == {(0, 204, 124, 255)}


@pytest.mark.parametrize("name", STILLS)
def test_a_file_that_is_cut_short_is_an_error_and_the_last_good_atlas_stays(empty, name):
    content = still(name)
    bake(empty, {name: content}, "--strict")
    good = contents(empty.out)
    assert f"art/{name}: error: this " in bake(empty, {name: content[:len(content) * 7 // 8]}, status=1)
    assert contents(empty.out) == good
    empty.run("verify", status=1)


def test_art_that_cannot_be_used_is_an_error_whatever_its_type(empty):
    tiny = Image.new("RGB", (4, 4), RED[:3])
    wide = bytearray(saved(tiny, "BMP"))
    wide[18:26] = struct.pack("<ii", 20_000, 20_000)
    long = b"GIF89a" + struct.pack("<HH3x", 8000, 8000) + b"," + bytes(4) + b"\1\0\1\0\x80" + bytes(6) + b"\2\2D\1\0"
    errors = bake(empty, {"wide.bmp": bytes(wide), "sky.jpg": saved(tiny.resize((3000, 8)), "JPEG"),
                          "long.gif": long + long[13:] * 50 + b";", "twin.bmp": saved(tiny, "BMP"),
                          "twin.png": saved(tiny, "PNG"), "hero/0.png": saved(tiny, "PNG"), "hero.gif": moving("GIF"),
                          "far.jpg": b"version https://git-lfs.github.com/spec/v1\n"}, status=1)
    for name, cause in {"wide.bmp": "past the limit", "sky.jpg": "a page at most", "long.gif": "past the limit",
                        "twin.png": "also comes from art/twin.bmp", "hero/0.png": "also comes from art/hero.gif",
                        "far.jpg": "Git LFS"}.items():
        assert any(line.startswith(f"art/{name}: error: ") and cause in line for line in errors.splitlines()), name


def test_a_file_that_is_too_large_only_until_it_is_keyed_and_trimmed_is_packed(empty):
    (keyed := Image.new("RGB", (100, 100), (255, 0, 255))).paste(RED[:3], (40, 40, 44, 42))
    bake(empty, {"a.bmp": saved(keyed, "BMP")}, "--strict", settings=[{"match": "a", "color_key": "#ff00ff"}],
         atlas={"max_size": 64})
    assert empty.pixels("a", "a") == [RED] * 8


def test_a_broken_file_brings_no_advice_to_remove_what_names_it(empty):
    errors = bake(empty, {"gem.png": saved(noise(), "PNG")[:60], "ok.png": saved(noise(), "PNG")}, status=1,
                  settings=[{"match": "gem", "pivot": [0, 0]}], rename={"gem": "jewel"})
    assert "gem.png: error" in errors and "warning" not in errors


def test_each_type_that_is_not_read_is_one_warning_unless_it_was_exported_or_excluded(empty):
    files = {name: b"" for name in ["a.xcf", "b.xcf", "c.TIFF", "done.kra", "done_n.xcf", "ok.xcf", "notes.txt"]}
    files |= {name: saved(noise(), "PNG") for name in ["done.png", "done_n.png", "ok.9.png"]}
    keys = {"maps": {"normal": {"suffix": "_n"}}}
    assert '"exclude": "*.TIFF"' in bake(empty, files, "--strict", status=1, **keys)
    warnings = [(warning["file"], warning["message"]) for warning in empty.report("bake")["diagnostics"]]
    assert warnings == [("art/a.xcf", "skipped, like 1 more, since GIMP files are not read"),
                        ("art/c.TIFF", "skipped, since TIFF files are not read")]
    bake(empty, {}, "--strict", exclude=["*.xcf", "*.TIFF"], **keys)


def test_two_files_for_one_map_are_an_error(empty):
    files = {"gem.png": still("plain.tga"), "gem_n.tga": still("plain.tga"), "gem_n.bmp": still("rgb.bmp")}
    assert "also comes from art/gem_n.bmp" in bake(empty, files, status=1, maps={"normal": {"suffix": "_n"}})


def moving(kind, **options):
    frames = [Image.new("RGBA", (12, 10)) for _ in range(3)]
    for number, (frame, color) in enumerate(zip(frames, [RED, GREEN, BLUE])):
        frame.paste(color, (number, 1, number + 4, 5 + number))
    if kind == "GIF":  # Pillow's own conversion would make the clear pixels black
        frames = [frame.quantize(method=Image.FASTOCTREE) for frame in frames]
        options |= {"transparency": 0}
    return saved(frames[0], kind, save_all=True, append_images=frames[1:], duration=[50, 120, 80], **options)


@pytest.mark.parametrize("kind, options, repeat", [
    ("GIF", {"disposal": 2, "loop": 0}, None), ("GIF", {"disposal": 1}, 1), ("GIF", {"disposal": 2, "loop": 2}, 3),
    ("PNG", {"disposal": 1, "blend": 1, "loop": 2}, 2), ("PNG", {"disposal": 2, "loop": 0}, None),
    ("WEBP", {"lossless": True, "loop": 4}, 4)])
def test_an_animated_file_gives_its_frames_times_and_count(empty, kind, options, repeat):
    content = moving(kind, **options)
    bake(empty, {f"fx.{kind.lower()}": content}, "--strict")
    manifest = empty.manifest("a")
    assert manifest["animations"] == {"fx": [{"sprite": f"fx/{n}", "ms": ms} for n, ms in enumerate([50, 120, 80])]}
    assert manifest.get("repeats", {}).get("fx") == repeat
    assert set(manifest["sprites"]) == {"fx/0", "fx/1", "fx/2"}
    for number, frame in enumerate(ImageSequence.Iterator(Image.open(io.BytesIO(content)))):
        # Where a GIF frame is disposed of, browsers clear the canvas, and Pillow paints it black.
        wanted = [(0, 0, 0, 0) if pixel == (0, 0, 0, 255) else pixel for pixel in visible(frame)]
        assert empty.pixels("a", f"fx/{number}") == wanted


def test_an_export_changes_no_frames_and_damaged_frames_are_an_error(empty):
    bake(empty, {"fx.png": moving("PNG")}, export=["libgdx"])
    assert set(empty.manifest("a")["sprites"]) == {"fx/0", "fx/1", "fx/2"}
    assert "fx.png: error" in bake(empty, {"fx.png": moving("PNG")[:-30]}, status=1)


def chunk(kind, data, damage=0):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data) ^ damage)


def png(color_type, row, *before, rows=2, end=chunk(b"IEND", b"")):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 2, 8, color_type, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + b"".join(before) + chunk(b"IDAT", zlib.compress((b"\0" + row) * rows)) + end


def test_a_png_file_whose_pixels_can_be_read_is_read(empty):
    gold, palette = bytes(GOLD), chunk(b"PLTE", bytes(GOLD[:3]))
    files = {"checksum": png(6, gold, chunk(b"tEXt", b"a\0b", 1)), "needless": png(6, gold, chunk(b"tRNS", bytes(6))),
             "overlong": png(3, b"\0", palette, chunk(b"tRNS", b"\xff" * 9)),
             "short": png(2, gold[:3], chunk(b"tRNS", b"\0")),
             "surplus": png(6, gold, rows=9), "surplus_rgb": png(2, gold[:3], rows=9), "endless": png(6, gold, end=b"")}
    bake(empty, {name + ".png": content for name, content in files.items()}, "--strict")
    assert [empty.pixels("a", name) for name in files] == [[GOLD, GOLD]] * len(files)

    apple = png(6, gold)
    assert "CgBI" in bake(empty, {"apple.png": apple[:8] + chunk(b"CgBI", bytes(4)) + apple[8:]}, status=1)


def test_a_grid_cuts_every_frame_of_an_animated_file(empty):
    bake(empty, {"fx.png": moving("PNG")}, "--strict", sheets=[{"match": "fx", "columns": 2}])
    assert empty.manifest("a")["animations"] == {
        "fx/0": [{"sprite": f"fx/0/{n}", "ms": ms} for n, ms in enumerate([50, 120, 80])]}
    assert empty.colors("a", "fx/0/2") == {BLUE, (0, 0, 0, 0)}


def test_colours_that_a_viewer_shows_otherwise_are_one_warning_for_each_cause(empty):
    linear = png(6, bytes(GOLD), chunk(b"gAMA", struct.pack(">I", 100_000)))
    gamma = ase.chunk(0x2007, struct.pack("<HHI8x", 1, 1, 1 << 16))
    files = {"a.png": linear, "b.png": linear, "c.png": png(6, bytes(GOLD)), "c_n.png": linear,
             "d.ase": ase.document((1, 1), [gamma, ase.layer("a")])}
    keys = {"maps": {"normal": {"suffix": "_n"}}}
    for _ in ["cold", "warm"]:
        errors = bake(empty, files, "--strict", status=1, **keys)
        assert errors.count("warning") == 2 and "art/d.ase: warning: this file has a gamma of 1.0" in errors
        assert "art/a.png: warning: this file has a gamma of 1.0 (linear light) (like 1 more)" in errors
    bake(empty, {}, "--strict", color_profiles="ignore", **keys)
    assert empty.pixels("a", "a") == [GOLD, GOLD]
    assert "art/a.png: warning" in bake(empty, {}, kind="layers", sprites={"hero": "a.png"})


def test_aseprites_pixel_ratio_is_a_warning(empty):
    files = {f"{w}x.ase": ase.document((1, 1), [ase.layer("a")], pixel_shape=(w, 1)) for w in [1, 2]}
    errors = bake(empty, files)
    assert errors.count("warning") == 1 and "art/2x.ase: warning: this file has a pixel ratio of 2:1" in errors


def test_other_kinds_get_the_same_decoders(empty):
    bake(empty, {"body.tga": still("plain.tga")}, kind="layers", sprites={"hero": "body.tga"})
    assert empty.pixels("a", "hero") == visible(noise())
    files = {"fez.bmp": saved(Image.new("RGB", (32, 32), RED[:3]), "BMP"), "cap.xcf": b""}
    assert "body.tga: error" in bake(empty, files, status=1, kind="hats")
    assert "cap.xcf: warning" in bake(empty, {}, kind="hats", exclude="*.tga")
    assert empty.colors("a", "fez/0") == {RED}

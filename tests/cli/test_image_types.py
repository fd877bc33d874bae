"""JPEG, GIF, WebP, BMP and TGA files, animated files, and PNG files with harmless damage. Pillow is the reference."""
import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageOps, ImageSequence

from project import BLUE, GOLD, GREEN, RED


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


@pytest.mark.parametrize("name", [name for name in STILLS if not name.endswith(".png")])
def test_a_file_that_is_cut_short_is_skipped_by_name_until_it_is_whole(empty, name):
    content = still(name)
    assert f"art/{name}: warning: skipped: this " in bake(empty, {name: content[:len(content) * 7 // 8]})
    assert empty.manifest("a")["sprites"] == {}
    bake(empty, {name: content}, "--strict")
    assert len(empty.manifest("a")["sprites"]) == 1


def test_what_is_too_large_or_has_a_taken_name_is_skipped(empty):
    tiny = Image.new("RGB", (4, 4), RED[:3])
    wide = bytearray(saved(tiny, "BMP"))
    wide[18:26] = struct.pack("<ii", 20_000, 20_000)
    long = b"GIF89a" + struct.pack("<HH3x", 8000, 8000) + b"," + bytes(4) + b"\1\0\1\0\x80" + bytes(6) + b"\2\2D\1\0"
    errors = bake(empty, {"wide.bmp": bytes(wide), "sky.jpg": saved(tiny.resize((3000, 8)), "JPEG"),
                          "long.gif": long + long[13:] * 50, "twin.png": saved(tiny, "PNG"), "twin.gif": b"",
                          "hero/0.png": saved(tiny, "PNG"), "hero.gif": moving("GIF")})
    for name, cause in {"wide.bmp": "past the limit", "sky.jpg": "more than a page", "long.gif": "51 frames",
                        "twin.gif": "has its name", "hero.gif": '"hero/0" also comes from'}.items():
        assert any(line.startswith(f"art/{name}: warning: skipped") and cause in line for line in errors.splitlines())
    assert set(empty.manifest("a")["sprites"]) == {"twin", "hero/0"}


def test_check_notes_each_unread_type_once_unless_it_was_exported(empty):
    files = {name: b"" for name in ["a.psd", "b.psd", "c.svg", "done.kra"]} | {"done.png": saved(noise(), "PNG")}
    assert bake(empty, files) == ""
    notes = [(note["file"], note["message"]) for note in empty.report("check", "--strict")["diagnostics"]]
    assert notes == [("art/a.psd", "skipped, like 1 more, since Photoshop files are not read"),
                     ("art/c.svg", "skipped, since SVG files are not read")]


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
    assert ("fx" in manifest["sprites"]) == (kind == "PNG")
    for number, frame in enumerate(ImageSequence.Iterator(Image.open(io.BytesIO(content)))):
        # Where a GIF frame is disposed of, browsers clear the canvas, and Pillow paints it black.
        wanted = [(0, 0, 0, 0) if pixel == (0, 0, 0, 255) else pixel for pixel in visible(frame)]
        assert empty.pixels("a", f"fx/{number}") == wanted


def test_an_animated_png_still_bakes_for_libgdx_and_when_its_frames_are_damaged(empty):
    bake(empty, {"fx.png": moving("PNG")}, export=["libgdx"])
    assert "fx" in empty.manifest("a")["sprites"]
    assert "its animation is skipped" in bake(empty, {"fx.png": moving("PNG")[:-30]})
    assert set(empty.manifest("a")["sprites"]) == {"fx"}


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


def test_other_kinds_get_the_same_decoders(empty):
    bake(empty, {"body.tga": still("plain.tga")}, kind="layers", sprites={"hero": "body.tga"})
    assert empty.pixels("a", "hero") == visible(noise())
    errors = bake(empty, {"fez.bmp": saved(Image.new("RGB", (32, 32), RED[:3]), "BMP")}, kind="hats")
    assert "body.tga: warning: skipped" in errors and empty.colors("a", "fez/0") == {RED}

"""How each type of image file is read: BMP, TGA and QOI in all their forms, and the edge cases of the others."""
import io
import itertools
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageOps, ImageSequence

from test_image_types import bake, chunk, noise, saved, visible

R, G, B, K, CLEAR = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (0, 0, 0, 255), (0, 0, 0, 0)
BGR = [b"\0\0\xff", b"\0\xff\0", b"\xff\0\0"]


def expect(project, ending, cases):
    """`cases` gives each name its file and its pixels."""
    bake(project, {f"{name}.{ending}": content for name, (content, _) in cases.items()}, animations=False)
    assert {name: project.pixels("a", name) for name in cases} == {name: case[1] for name, case in cases.items()}


def bmp(w, h, bits, data, header=40, compression=0, masks=(), colors=(), gap=0):
    if header == 12:
        head = struct.pack("<IHHHH", 12, w, h, 1, bits) + b"".join(colors)
    else:
        head = struct.pack("<IiiHHI12xI4x", header, w, h, 1, bits, compression, len(colors))[:header]
        head = (head + struct.pack(f"<{len(masks)}I", *masks)).ljust(header, b"\0")
        head += b"".join(color + b"\0" for color in colors)
    start = 14 + len(head) + gap
    return b"BM" + struct.pack("<I4xI", start + len(data), start) + head + b"\x55" * gap + data


def test_bmp_headers_palettes_and_gaps(empty):
    cases = {f"header{size}": (bmp(2, 2, 8, b"\0\1..\2\0..", size, colors=BGR), [B, R, R, G])
             for size in (12, 16, 40, 52, 56, 64, 108, 124)}
    expect(empty, "bmp", cases | {
        "top_down": (bmp(1, -2, 24, BGR[0] + b"." + BGR[2] + b"."), [R, B]),
        "gap": (bmp(1, 1, 24, BGR[1] + b".", gap=1001), [G]),
        "short_palette": (bmp(2, 1, 4, b"\x1f...", colors=BGR), [G, K]),
        "two_bits": (bmp(3, 1, 2, bytes([0b10_01_00_00]) + b"...", colors=BGR), [B, G, R]),
        "holds_png": (bmp(1, 1, 0, saved(Image.new("RGBA", (1, 1), G), "PNG"), 124, 5), [G])})


def test_bmp_channels(empty):
    argb, soft = (0xFF0000, 0xFF00, 0xFF, 0xFF000000), b"\3\2\1\x80"
    expect(empty, "bmp", {
        "aseprite": (bmp(1, 1, 32, soft, 56, 3, argb), [(1, 2, 3, 128)]),
        "after_header": (bmp(1, 1, 32, soft, 40, 6, argb), [(1, 2, 3, 128)]),
        "mask_without_fields": (bmp(1, 1, 32, soft, 124, 0, argb), [(1, 2, 3, 128)]),
        "spare_bits": (bmp(1, 1, 32, soft), [(1, 2, 3, 255)]),
        "unused_alpha": (bmp(1, 1, 32, b"\3\2\1\0", 108, 3, argb), [(1, 2, 3, 255)]),
        "blank": (bmp(1, 1, 32, bytes(4), 56, 3, argb), [CLEAR]),
        "fours": (bmp(1, 1, 16, b"\x21\x83..", 56, 3, (0xF00, 0xF0, 0xF, 0xF000)), [(51, 34, 17, 136)]),
        "tens": (bmp(1, 1, 32, struct.pack("<I", 0x3FF << 20 | 0x200), 52, 3, (0x3FF << 20, 0x3FF << 10, 0x3FF)),
                 [(255, 0, 128, 255)])})


def test_bmp_runs(empty):
    expect(empty, "bmp", {
        "eight": (bmp(3, 2, 8, bytes([0, 3, 0, 1, 2, 0, 0, 0, 9, 1, 0, 1]), 40, 1, colors=BGR), [G, G, G, R, G, B]),
        "four": (bmp(3, 2, 4, bytes([0, 3, 0x01, 0x20, 0, 0, 3, 0x12, 0, 1]), 40, 2, colors=BGR), [G, B, G, R, G, B]),
        "skips": (bmp(2, 2, 8, bytes([1, 0, 0, 2, 0, 1, 1, 2, 0, 1]), 40, 1, colors=BGR), [CLEAR, B, R, CLEAR])})


def tga(w, h, kind, bits, descriptor, data, table=(0, 0, 0, b""), meaning=None):
    first, count, depth, entries = table
    file = struct.pack("<BBBHHB4xHHBB", 2, count > 0, kind, first, count, depth, w, h, bits, descriptor)
    file += b"id" + entries + data
    if meaning is None:
        return file
    return file + struct.pack("<H492xBI4x", 495, meaning, len(file)) + b"TRUEVISION-XFILE.\0"


def test_tga_origins_maps_and_runs(empty):
    four, table = b"".join(BGR) + bytes(3), (300, 3, 24, b"".join(BGR))
    origins = {0: [B, K, R, G], 0x10: [K, B, G, R], 0x20: [R, G, B, K], 0x30: [G, R, K, B]}
    expect(empty, "tga", {f"origin{bits}": (tga(2, 2, 2, 24, bits, four), seen) for bits, seen in origins.items()} | {
        "first_index": (tga(2, 1, 1, 16, 0, struct.pack("<2H", 302, 300), table), [B, R]),
        "unused_map": (tga(1, 1, 2, 24, 0, BGR[1], table), [G]),
        "small_map": (tga(1, 1, 1, 8, 0, b"\0", (0, 1, 15, b"\0\x7c")), [R]),
        "across_rows": (tga(2, 2, 10, 24, 0x20, b"\x82" + BGR[0] + b"\0" + BGR[2]), [R, R, R, B])})


def test_tga_alpha(empty):
    soft, opaque = b"\x10\x20\x33\x33", (51, 32, 16, 255)
    meanings = {0: opaque, 1: opaque, 2: opaque, 3: (51, 32, 16, 51), 4: (255, 160, 80, 51)}
    expect(empty, "tga", {f"meaning{n}": (tga(1, 1, 2, 32, 8, soft, meaning=n), [c]) for n, c in meanings.items()} | {
        "undeclared": (tga(1, 1, 2, 32, 0, soft), [opaque]),
        "one_bit": (tga(2, 1, 2, 16, 1, b"\0\xfc\x1f\0"), [R, CLEAR]),
        "spare_bit": (tga(2, 1, 2, 16, 0, b"\0\xfc\x1f\0"), [R, B]),
        "grey": (tga(1, 1, 3, 16, 8, b"\x40\x80"), [(64, 64, 64, 128)]),
        "map": (tga(1, 1, 1, 8, 8, b"\0", (0, 1, 32, soft)), [meanings[3]])})


def test_each_qoi_operation(empty):
    first = (10, 0, 255, 200)
    place = np.dot(first, (3, 5, 7, 11)) % 64
    data = bytes([0xC0, 0xFF, *first, 0b01_11_00_11, 0x80 | 37, 0xF0, 0xFE, 1, 2, 3, place, 0xC1])
    file = b"qoif" + struct.pack(">IIBB", 4, 2, 4, 0) + data + bytes(7) + b"\1"
    wanted = [K, first, (11, 254, 0, 200), (23, 3, 253, 200), (1, 2, 3, 200)]
    wanted += [wanted[2]] * 3  # it took the place of `first` among the colours seen
    expect(empty, "qoi", {"all": (file, wanted)})


@pytest.mark.parametrize("kind, ending", [("PNG", "apng"), ("WEBP", "webp")])
def test_exif_orientation_holds_for_stills_and_frames(empty, kind, ending):
    frames, files = [noise(5, 3, seed).convert("RGB") for seed in (1, 2)], {}
    for orientation in range(1, 9):
        (exif := Image.Exif())[0x0112] = orientation
        files[f"still{orientation}x.{ending}"] = saved(frames[0], kind, exif=exif, lossless=True)
        files[f"film{orientation}x.{ending}"] = saved(frames[0], kind, exif=exif, lossless=True, save_all=True,
                                                      append_images=frames[1:])
    bake(empty, files)
    for orientation, number in itertools.product(range(1, 9), range(2)):
        frames[number].getexif()[0x0112] = orientation
        wanted = visible(ImageOps.exif_transpose(frames[number]))
        assert empty.pixels("a", f"film{orientation}x/{number}") == wanted
        assert number > 0 or empty.pixels("a", f"still{orientation}x") == wanted


def gif_frame(rows, at=(0, 0), delay=5, disposal=1):
    """Its pixels are indices of red, green and blue."""
    codes = bytes([128, *itertools.chain(*rows), 129])
    control = struct.pack("<4BH2B", 0x21, 0xF9, 4, disposal << 2, delay, 0, 0)
    return control + struct.pack("<B4HB2B", 0x2C, *at, len(rows[0]), len(rows), 0, 7, len(codes)) + codes + b"\0"


def gif(screen, *frames):
    palette = bytes(R[:3] + G[:3] + B[:3]).ljust(384, b"\0")
    return b"GIF89a" + struct.pack("<HHB2x", *screen, 0xF6) + palette + b"".join(frames) + b";"


def test_gif_frames_past_the_screen_and_short_delays(empty):
    bake(empty, {"grows.gif": gif((1, 1), gif_frame([[0, 1]], (1, 0))), "no_screen.gif": gif((0, 0), gif_frame([[2]])),
                 "clips.gif": gif((1, 1), gif_frame([[0]], delay=1), gif_frame([[1] * 9] * 9, delay=2, disposal=4),
                                  gif_frame([[2]], (5, 5), delay=0), gif_frame([[]]))}, frame_ms=70)
    assert [empty.pixels("a", name) for name in ("grows", "no_screen")] == [[CLEAR, R, G], [B]]
    assert [empty.pixels("a", f"clips/{n}") for n in range(4)] == [[R], [G], [R], [R]]
    assert [frame["ms"] for frame in empty.manifest("a")["animations"]["clips"]] == [70, 20, 70, 50]


def apng(default, *frames):
    """One pixel. The default image is not a frame."""
    parts = [chunk(b"IHDR", struct.pack(">IIBB3x", 1, 1, 8, 6)), chunk(b"acTL", struct.pack(">II", len(frames), 0)),
             chunk(b"IDAT", zlib.compress(bytes([0, *default])))]
    for n, color in enumerate(frames):
        parts += [chunk(b"fcTL", struct.pack(">III8xHH2x", 2 * n, 1, 1, 1, 10)),
                  chunk(b"fdAT", struct.pack(">I", 2 * n + 1) + zlib.compress(bytes([0, *color])))]
    return b"\x89PNG\r\n\x1a\n" + b"".join(parts) + chunk(b"IEND", b"")


def test_a_default_image_that_is_not_a_frame_is_not_shown(empty):
    assert len(list(ImageSequence.Iterator(Image.open(io.BytesIO(apng(R, G, B)))))) == 3
    bake(empty, {"one.png": apng(R, G), "two.png": apng(R, G, B)})
    assert [empty.pixels("a", name) for name in ("one", "two/0", "two/1")] == [[G], [G], [B]]


def test_a_lossy_webp_page_whose_block_headers_overflow_is_encoded(empty):
    tile = np.random.default_rng(0).integers(0, 2, (512, 512), np.uint8) * 255
    page = {"max_size": 4096, "compression": "fast", "image": {"format": "webp", "quality": 90}}
    bake(empty, {"snow.bmp": saved(Image.fromarray(np.tile(tile, (8, 8))[32:, 32:]).convert("1"), "BMP")}, atlas=page)
    assert empty.manifest("a")["sprites"].keys() == {"snow"}

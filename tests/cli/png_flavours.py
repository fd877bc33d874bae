"""Writes PNG files of every colour type and depth, sharing no code with the decoder under test."""
import random
import struct
import zlib

GREY, RGB, INDEXED, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
CHANNELS = {GREY: 1, RGB: 3, INDEXED: 1, GREY_ALPHA: 2, RGBA: 4}
DEPTHS = {GREY: [1, 2, 4, 8, 16], RGB: [8, 16], INDEXED: [1, 2, 4, 8], GREY_ALPHA: [8, 16], RGBA: [8, 16]}
# The first column and row of each pass, and its steps.
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]
WIDTH, HEIGHT = 13, 11


def png_file(size, chunks, color_type=RGBA, depth=8, interlaced=False):
    header = struct.pack(">IIBBBBB", *size, depth, color_type, 0, 0, interlaced)
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        for name, data in [(b"IHDR", header), *chunks, (b"IEND", b"")])


def scanline(pixels, depth):
    bits = "".join(f"{sample:0{depth}b}" for pixel in pixels for sample in pixel)
    return b"\0" + bytes(int(bits[at:at + 8].ljust(8, "0"), 2) for at in range(0, len(bits), 8))


def direct_color(pixel, depth, key):
    """The RGBA value of a pixel that is not indexed; `key` is the one that tRNS makes clear."""
    samples = [sample >> 8 if depth == 16 else sample * 255 // (2**depth - 1) for sample in pixel]
    alpha = samples.pop() if len(samples) % 2 == 0 else 0 if pixel == key else 255
    return (*(samples * 3)[:3], alpha)


def flavour(color_type, depth, interlaced, transparent):
    """A file of random pixels with a gamma that must be ignored, and its pixels as an atlas stores them."""
    chance = random.Random(1)
    rows = [[tuple(chance.getrandbits(depth) for _ in range(CHANNELS[color_type])) for _ in range(WIDTH)]
            for _ in range(HEIGHT)]
    chunks = [(b"gAMA", struct.pack(">I", 250_000))]
    if color_type == INDEXED:
        palette = [(*chance.randbytes(3), chance.getrandbits(8) if transparent else 255) for _ in range(2**depth)]
        chunks.append((b"PLTE", b"".join(bytes(color[:3]) for color in palette)))
        transparency = bytes(color[3] for color in palette)
        colors = [palette[index] for row in rows for index, in row]
    else:
        key = rows[3][3]
        transparency = struct.pack(f">{len(key)}H", *key)
        colors = [direct_color(pixel, depth, key if transparent else None) for row in rows for pixel in row]
    if transparent:
        chunks.append((b"tRNS", transparency))
    passes = ADAM7 if interlaced else [(0, 0, 1, 1)]
    data = b"".join(scanline(row[x::dx], depth) for x, y, dx, dy in passes for row in rows[y::dy])
    file = png_file((WIDTH, HEIGHT), [*chunks, (b"IDAT", zlib.compress(data))], color_type, depth, interlaced)
    return file, [color if color[3] else (0, 0, 0, 0) for color in colors]


def all_flavours():
    return {f"type{color_type}-{depth}bit{'-adam7' * interlaced}{'-trns' * transparent}":
            flavour(color_type, depth, interlaced, transparent)
            for color_type, depths in DEPTHS.items() for depth in depths for interlaced in [False, True]
            for transparent in ([False] if color_type in (GREY_ALPHA, RGBA) else [False, True])}

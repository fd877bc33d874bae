"""Writes Aseprite files, chunk by chunk. A picture is an array of rows of pixels, of 4, 2 or 1 bytes each."""
import struct
import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

HIDDEN, VISIBLE, BACKGROUND, REFERENCE = 0, 1, 8, 64
GROUP, TILEMAP = 1, 2
FORWARD, REVERSE, PING_PONG, PING_PONG_REVERSE = range(4)
LAYER_OPACITY, GROUP_BLENDING = 1, 2
FLIP_X, FLIP_Y, FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29
MODES = ["normal", "multiply", "screen", "overlay", "darken", "lighten", "color dodge", "color burn", "hard light",
         "soft light", "difference", "exclusion", "hue", "saturation", "color", "luminosity", "addition", "subtract",
         "divide"]

Pair = tuple[int, int]


def chunk(kind: int, body: bytes) -> bytes:
    return struct.pack("<IH", 6 + len(body), kind) + body


def _text(text: str) -> bytes:
    encoded = text.encode(errors="surrogateescape")
    return struct.pack("<H", len(encoded)) + encoded


def layer(name: str, flags: int = VISIBLE, kind: int = 0, level: int = 0, mode: str = "normal",
          opacity: int = 255) -> bytes:
    """A tilemap uses tileset 0."""
    fields = struct.pack("<HHH4xHB3x", flags, kind, level, MODES.index(mode), opacity)
    return chunk(0x2004, fields + _text(name) + bytes(4 if kind == TILEMAP else 0))


def any_cel(index: int, kind: int, body: bytes, at: Pair = (0, 0), opacity: int = 255, z: int = 0) -> bytes:
    return chunk(0x2005, struct.pack("<HhhBHh5x", index, *at, opacity, kind, z) + body)


def cel(index: int, picture: ArrayLike, at: Pair = (0, 0), opacity: int = 255, z: int = 0, raw: bool = False) -> bytes:
    pixels = np.asarray(picture, np.uint8)
    data = pixels.tobytes() if raw else zlib.compress(pixels.tobytes())
    return any_cel(index, 0 if raw else 2, struct.pack("<HH", pixels.shape[1], pixels.shape[0]) + data, at, opacity, z)


def linked_cel(index: int, frame: int, at: Pair = (0, 0)) -> bytes:
    return any_cel(index, 1, struct.pack("<H", frame), at)


def tilemap_cel(index: int, rows: ArrayLike, at: Pair = (0, 0)) -> bytes:
    tiles = np.asarray(rows, "<u4")
    fields = struct.pack("<HHH4I10x", *tiles.shape[::-1], 32, FLIP_DIAGONAL - 1, FLIP_X, FLIP_Y, FLIP_DIAGONAL)
    return any_cel(index, 3, fields + zlib.compress(tiles.tobytes()), at)


def tileset(pictures: ArrayLike, external: bool = False) -> bytes:
    tiles = np.asarray(pictures, np.uint8)
    count, height, width = tiles.shape[:3]
    data = zlib.compress(tiles.tobytes())
    fields = struct.pack("<IIIHHh14x", 0, 5 if external else 6, count, width, height, 1) + _text("tiles")
    return chunk(0x2023, fields + (bytes(8) if external else struct.pack("<I", len(data)) + data))


def palette(colors: Sequence[Sequence[int]], first: int = 0) -> bytes:
    """Every other entry has a name."""
    entries = [struct.pack("<H4B", i % 2, *color) + _text("ink") * (i % 2) for i, color in enumerate(colors)]
    end = first + len(colors)
    return chunk(0x2019, struct.pack("<III8x", end, first, end - 1) + b"".join(entries))


def old_palette(colors: Sequence[Sequence[int]], six_bits: bool = False) -> bytes:
    entries = b"".join(bytes(color[:3]) for color in colors)
    return chunk(0x0011 if six_bits else 0x0004, struct.pack("<HBB", 1, 0, len(colors) % 256) + entries)


def tags(*entries: tuple[str, int, int, int], repeat: int = 0) -> bytes:
    """Each is a name, the first and last frames, and a direction."""
    fields = b"".join(struct.pack("<HHBH10x", *numbers, repeat) + _text(name) for name, *numbers in entries)
    return chunk(0x2018, struct.pack("<H8x", len(entries)) + fields)


def slice_keys(name: str, *keys: Sequence[int], center: bool = False, pivot: bool = False) -> bytes:
    """A key is a frame and a rectangle, then the centre's rectangle and the pivot if the slice has them."""
    fields = b"".join(struct.pack(f"<{len(key)}i", *key) for key in keys)
    return chunk(0x2022, struct.pack("<II4x", len(keys), center + 2 * pivot) + _text(name) + fields)


def document(size: Pair, *frames: Sequence[bytes], ms: Sequence[int] = (), bits: int = 32, flags: int = LAYER_OPACITY,
             clear_index: int = 0, pixel_shape: Pair = (0, 0)) -> bytes:
    """Each frame is a list of chunks."""
    parts = []
    for chunks, duration in zip(frames, ms or [100] * len(frames), strict=True):
        content = b"".join(chunks)
        parts.append(struct.pack("<IHHH2xI", 16 + len(content), 0xF1FA, len(chunks), duration, len(chunks)) + content)
    body = b"".join(parts)
    header = struct.pack("<IHHHHHIH8xB5xBB", 128 + len(body), 0xA5E0, len(frames), *size, bits, flags, 100, clear_index,
                         *pixel_shape)
    return header.ljust(128, b"\0") + body

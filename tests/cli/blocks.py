"""Reads KTX and DDS pages with decoders that share nothing with ours: Pillow's for BC7, and Debian's astcenc."""
import struct
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

ASTC_BLOCKS = {0x93B0: 4, 0x93B4: 6, 0x93B7: 8}


def ktx_levels(path):
    """The internal format, and the size and bytes of each level."""
    data = path.read_bytes()
    assert data[:12] == b"\xabKTX 11\xbb\r\n\x1a\n"
    _, _, _, _, internal, _, w, h, _, _, _, count, skip = struct.unpack_from("<13I", data, 12)
    at, levels = 64 + skip, []
    for level in range(count):
        [length] = struct.unpack_from("<I", data, at)
        levels.append(((max(w >> level, 1), max(h >> level, 1)), data[at + 4:at + 4 + length]))
        at += 4 + length
    assert at == len(data)
    return internal, levels


def decode_astc(side, size, blocks):
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "page.astc"), Path(folder, "page.png")
        sides = b"".join(length.to_bytes(3, "little") for length in (*size, 1))
        source.write_bytes(b"\x13\xab\xa1\x5c" + bytes([side, side, 1]) + sides + blocks)
        subprocess.run(["astcenc", "-dl", source, target, "-silent"], check=True)
        return np.array(Image.open(target).convert("RGBA"))


def decode(path, level=0):
    if path.suffix != ".ktx":
        return np.array(Image.open(path).convert("RGBA"))
    internal, levels = ktx_levels(path)
    if internal in ASTC_BLOCKS:
        return decode_astc(ASTC_BLOCKS[internal], *levels[level])
    assert internal == 0x8E8C
    return np.array(Image.frombytes("RGBA", *levels[level], "bcn", 7))


def premultiplied(pixels):
    pixels = np.asarray(pixels, float)
    return np.dstack([pixels[..., :3] * pixels[..., 3:] / 255, pixels[..., 3]])


def psnr(a, b):
    return 10 * np.log10(255 ** 2 / max(np.mean((np.asarray(a, float) - b) ** 2), 1e-9))


def painting(size, seed):
    """Patches of smooth colour with hard edges between them, in a disc whose rim is half hard and half soft."""
    chance = np.random.default_rng(seed)
    y, x = np.mgrid[:size[1], :size[0]]
    centres = chance.random((size[0] * size[1] // 40, 2)) * size
    patch = np.argmin([np.hypot(x - cx, y - cy) for cx, cy in centres], axis=0)
    base, across, down = (chance.integers(low, high, (len(centres), 3))[patch]
                          for low, high in [(0, 256), (-5, 6), (-5, 6)])
    colors = base + across * (x - centres[patch, 0])[..., None] + down * (y - centres[patch, 1])[..., None]
    inside = min(size) / 2 - np.hypot(x - size[0] / 2, y - size[1] / 2)
    return np.dstack([colors, inside * np.where(x < size[0] / 2, 9999, 40)]).clip(0, 255).astype(np.uint8)

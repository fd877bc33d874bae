"""Writes Photoshop, OpenRaster and Krita files, and a project that has one of everything that artists save."""
import io
import shutil
import struct
import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image

from project import noise

FONT = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
RAW, RUN_LENGTH, ZIPPED, ZIPPED_STEPS = range(4)


def flat(color, size=(4, 4)):
    return np.full((size[1], size[0], 4), color, np.uint8)


@dataclass
class Layer:
    """A group has `inside` and no pixels. A mask is (values, corner, the value outside)."""
    name: str
    pixels: np.ndarray | None = None
    at: tuple = (0, 0)
    mode: bytes = b"norm"
    opacity: int = 255
    visible: bool = True
    clipped: bool = False
    mask: tuple | None = None
    blocks: dict = field(default_factory=dict)
    inside: list | None = None


def packed_row(row):
    """PackBits, with a run wherever a whole piece is of one value."""
    pieces = (row[at:at + 5] for at in range(0, len(row), 5))
    return b"".join(bytes([257 - len(piece), piece[0]]) if len(piece) > 1 and len(set(piece)) == 1
                    else bytes([len(piece) - 1]) + piece for piece in pieces)


@dataclass
class Photoshop:
    compression: int = RUN_LENGTH
    depth: int = 8
    big: bool = False
    grey: bool = False

    def length(self, data):
        return struct.pack(">Q" if self.big else ">I", len(data))

    def planes(self, planes):
        samples = np.vstack(planes).astype(int) * (257 if self.depth == 16 else 1)
        if self.compression == ZIPPED_STEPS:
            samples = np.diff(samples, prepend=0) % 2 ** self.depth
        rows = [row.astype(f">u{self.depth // 8}").tobytes() for row in samples]
        if self.compression == RUN_LENGTH:
            rows = list(map(packed_row, rows))
            rows = [struct.pack(">I" if self.big else ">H", len(row)) for row in rows] + rows
        data = b"".join(rows)
        return struct.pack(">H", self.compression) + (zlib.compress(data) if self.compression >= ZIPPED else data)

    def record(self, layer):
        """The layer's record, and its channels' data."""
        h, w = (0, 0) if layer.pixels is None else layer.pixels.shape[:2]
        numbers = [-1, 0] if self.grey else [-1, 0, 1, 2]
        channels = {n: self.planes([layer.pixels[..., n]]) if w else bytes(2) for n in numbers}
        mask = b""
        if layer.mask:
            values, (left, top), outside = layer.mask
            channels[-2] = self.planes([values])
            mask = struct.pack(">4iB3x", top, left, top + len(values), left + len(values[0]), outside)
        name = layer.name.encode("utf-16-be")
        blocks = {b"luni": struct.pack(">I", len(name) // 2) + name, **layer.blocks}
        extra = struct.pack(">I", len(mask)) + mask + bytes(4) + b"\1?\0\0"
        extra += b"".join(b"8BIM" + key + struct.pack(">I", len(data)) + data for key, data in blocks.items())
        x, y = layer.at
        head = struct.pack(">4iH", y, x, y + h, x + w, len(channels))
        head += b"".join(struct.pack(">h", number) + self.length(data) for number, data in channels.items())
        head += b"8BIM" + layer.mode + struct.pack(">3BxI", layer.opacity, layer.clipped, 0 if layer.visible else 2,
                                                   len(extra))
        return head + extra, b"".join(channels.values())

    def records(self, layers):
        for layer in layers:
            if layer.inside is not None:
                yield self.record(Layer("</Layer group>", blocks={b"lsct": struct.pack(">I", 3)}))
                yield from self.records(layer.inside)
                layer.blocks[b"lsct"] = struct.pack(">I", 1) + b"8BIM" + layer.mode
            yield self.record(layer)

    def file(self, size, layers, picture=None, matte=True):
        """Layers go from the bottom. Without a `picture` the file says that it has none."""
        records = list(self.records(layers))
        info = struct.pack(">h", -len(records)) + b"".join(b"".join(parts) for parts in zip(*records))
        if self.depth == 16:
            section = self.length(b"") + bytes(4) + b"8BIMLr16" + self.length(info) + info
        else:
            section = self.length(info) + info + bytes(4)
        stored = (flat(255, size) if picture is None else picture).astype(float)
        if matte:
            stored[..., :3] = np.rint(255 - (255 - stored[..., :3]) * stored[..., 3:] / 255)
        planes = [stored[..., n] for n in ([0, 3] if self.grey else range(4))]
        version = b"8BIM" + struct.pack(">HHII?x", 1057, 0, 5, 1, picture is not None)
        header = b"8BPS" + struct.pack(">H6xHIIHH", 1 + self.big, len(planes), size[1], size[0], self.depth,
                                       1 if self.grey else 3)
        return (header + bytes(4) + struct.pack(">I", len(version)) + version + self.length(section) + section
                + self.planes(planes))


def png(pixels):
    Image.fromarray(pixels, "RGBA").save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content if isinstance(content, (str, bytes)) else png(content),
                             zipfile.ZIP_DEFLATED)
    return data.getvalue()


def openraster(size, stack, members):
    return zipped({"stack.xml": f'<image w="{size[0]}" h="{size[1]}"><stack>{stack}</stack></image>', **members})


def install_font(project, name="art/Sans.ttf"):
    project.write(name, b"")
    shutil.copyfile(FONT, project.root / name)


def write_working_files(project):
    """The atlas `working`, for the tests that other builds give the same bytes."""
    soft = noise((9, 7), 1)
    soft[..., 3] = noise((9, 7), 2)[..., 0]
    layers = [Layer("back", noise((12, 10), 3)), Layer("glow", soft, (1, 2), b"sLit", 200),
              Layer("tint", soft, (2, 1), b"hue ", clipped=True)]
    project.write("working/hero.psd", Photoshop(ZIPPED_STEPS, 16).file((12, 10), layers))
    stack = '<layer name="a" src="a.png" composite-op="svg:overlay"/><layer name="b" src="a.png" x="2"/>'
    project.write("working/tree.ora", openraster((11, 7), stack, {"a.png": soft}))
    install_font(project, "working/Sans.ttf")
    font = {"file": "Sans.ttf", "size": 17.5, "characters": "AVTogé&Ж "}
    project.rule("working", source="working", atlas={"scales": [1, 1.5], "mesh": {"nest": True}},
                 variants={"lit": {"outline": {"width": 2}, "shadow": {"blur": 3}}},
                 fonts={"plain": font, "pixel": font | {"antialias": False}, "field": font | {"sdf": 4}})

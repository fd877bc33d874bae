"""How to run each packer on art_src/ with like settings, and how to read what it wrote in out/."""
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from benchmarking.bakes import ATLAS, Setup, write_rule
from benchmarking.corpora import pngs_in

SPRIGHT_CONF = """sheet "art"
  max-width 2048
  max-height 2048
  padding 1 0
  duplicates share
  output "out/page-{0-}.png"
description "out/atlas.json"
glob "art_src/**/*.png"
"""


@dataclass(frozen=True)
class Frame:
    page: Path
    box: tuple[int, int, int, int]
    offset: tuple[int, int]


# By the path of each source under art_src/. A blank sprite may have no frame.
Frames = dict[str, Frame | None]


@dataclass(frozen=True)
class Packer:
    name: str
    command: list[str]
    read: Callable[[Path], Frames]
    # It takes so long that it gets fewer runs.
    is_slow: bool = False


@dataclass(frozen=True)
class Output:
    wrong_sprites: int
    page_area: int
    page_bytes: int
    # Of the distinct trimmed sources, with no padding.
    sprite_area: int


def configure_all(project: Path) -> None:
    source = project / "art_src"
    write_rule(project, {"kind": "sprites", "source": source.name})
    (project / "spright.conf").write_text(SPRIGHT_CONF)
    (project / "files.txt").write_text("\n".join(str(file.relative_to(source)) for file in pngs_in(source)))


def frame_of(page: Path, rect: dict[str, int], x: int, y: int) -> Frame:
    return Frame(page, (rect["x"], rect["y"], rect["x"] + rect["w"], rect["y"] + rect["h"]), (x, y))


def read_spritebake(project: Path) -> Frames:
    folder = project / "out" / ATLAS
    manifest = json.loads((folder / "manifest.json").read_text())
    return {f"{name}.png": frame_of(folder / manifest["pages"][entry["page"]]["file"], entry, *entry["offset"])
            if entry["w"] else None for name, entry in manifest["sprites"].items()}


def read_spright(project: Path) -> Frames:
    atlas = json.loads((project / "out/atlas.json").read_text())
    frames: Frames = {}
    for sprite in atlas["sprites"]:
        name = atlas["sources"][sprite["sourceIndex"]]["filename"].removeprefix("art_src/")
        page, trimmed = atlas["textures"][sprite["sliceIndex"]]["filename"], sprite["trimmedSourceRect"]
        frames[name] = frame_of(project / page, sprite["trimmedRect"], trimmed["x"], trimmed["y"])
    return frames


def read_sheets(folder: Path) -> Frames:
    """From a file in TexturePacker's JSON hash format for each page."""
    frames: Frames = {}
    for file in folder.glob("*.json"):
        sheet = json.loads(file.read_text())
        for name, entry in sheet["frames"].items():
            trimmed = entry["spriteSourceSize"]
            frames[name] = frame_of(folder / sheet["meta"]["image"], entry["frame"], trimmed["x"], trimmed["y"])
    return frames


def read_free_tex_packer(project: Path) -> Frames:
    return read_sheets(project / "out")


def read_assetpack(project: Path) -> Frames:
    return read_sheets(project / "out/sheets")


def assetpack(folder: Path) -> Packer:
    command = ["node", str(Path(__file__).with_name("assetpack.mjs")), str(folder)]
    return Packer("AssetPack", command, read_assetpack, is_slow=True)


def all_packers(setup: Setup, spright: Path | None, free_tex_packer: Path | None) -> list[Packer]:
    packers = [Packer("spritebake", setup.command(), read_spritebake)]
    if spright:
        packers.append(Packer("spright", [str(spright.resolve())], read_spright))
    if free_tex_packer:
        command = ["node", str(Path(__file__).with_name("free_tex_packer.cjs")), str(free_tex_packer.resolve())]
        packers.append(Packer("free-tex-packer-core", command, read_free_tex_packer, is_slow=True))
    return packers


def visible(image: Image.Image) -> Image.Image:
    """With the colour under alpha 0 cleared."""
    shown = Image.new("RGBA", image.size)
    shown.paste(image, mask=image.getchannel("A").point(lambda alpha: 255 * (alpha > 0)))
    return shown


def inspect(packer: Packer, project: Path) -> Output:
    """Compares every source with what the packer's output gives for it."""
    frames = packer.read(project)
    pages = {frame.page: Image.open(frame.page) for frame in frames.values() if frame}
    wrong, areas = 0, {}
    for file in pngs_in(project / "art_src"):
        name, source = str(file.relative_to(project / "art_src")), visible(Image.open(file).convert("RGBA"))
        packed = Image.new("RGBA", source.size)
        if frame := frames.get(name):
            packed.paste(pages[frame.page].crop(frame.box).convert("RGBA"), frame.offset)
        wrong += name not in frames or visible(packed) != source
        if box := source.getbbox():
            trimmed = source.crop(box)
            areas[trimmed.size, trimmed.tobytes()] = trimmed.width * trimmed.height
    return Output(wrong, sum(page.width * page.height for page in pages.values()),
                  sum(page.stat().st_size for page in pages), sum(areas.values()))

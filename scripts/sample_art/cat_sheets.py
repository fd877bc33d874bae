"""The coloured sheets that make a whole cat of a pelt. Each name maps a pose to one cell."""
from collections.abc import Callable

import numpy as np

from . import cat_markings as markings
from .cat_masks import Coverage, fur, lines, patches, points, shadow, sheen, socks
from .cat_poses import CELL, GRID, Kind, Pose
from .palette import BLUE, GOLD, LEAF, RED, STEEL, VIOLET, WHITE, Colour, Ramp, colour
from .shapes import Mask, Pixels, grow, ring

Cell = Callable[[Pose], Pixels]
Shape = Callable[[Pose], Mask | Coverage]

LINEART = colour("2a1c2e")
SCAR = colour("f2a0a4")
EVERYWHERE = ~GRID.empty()

# The collar is drawn in the first ramp's colours, and its palette turns them into each of the others.
COLLAR_RAMPS = {"": STEEL, "red": RED, "blue": BLUE, "violet": VIOLET}


def _paint(*coats: tuple[Mask | Coverage, Colour]) -> Pixels:
    """Each coat replaces what is under it, and its coverage becomes alpha."""
    cell = np.zeros((CELL, CELL, 4), np.uint8)
    for coverage, ink in coats:
        inside = coverage > 0
        cell[inside, :3] = ink
        cell[inside, 3] = np.round(coverage[inside] * 255.0)
    return cell


def flat(shape: Shape, ink: Colour = WHITE) -> Cell:
    return lambda pose: _paint((shape(pose), ink))


def _white(shape: Shape) -> Cell:
    """A white patch hides the pelt's shadows, so it brings its own."""
    return lambda pose: _paint((shape(pose), colour("fffaf2")), (shape(pose) * (shadow(pose) > 0), colour("dcd0dc")))


def _eyes(iris: str) -> Cell:
    return lambda pose: _paint((pose.feature("i"), colour(iris)), (pose.feature("p"), LINEART),
                               (pose.feature("g"), WHITE))


def _skin(ink: str) -> Cell:
    return flat(lambda pose: pose.feature("ne"), colour(ink))


def _shader_mask(pose: Pose) -> Pixels:
    """Opaque, since multiply reads the colour under any alpha."""
    return _paint((EVERYWHERE, WHITE), (shadow(pose) > 0, colour("ddd2ee")))


def _torn_ear(pose: Pose) -> Pixels:
    """Drawn by minimum: white keeps the cat, a clear pixel cuts it, and the line closes the cut."""
    cut = markings.ear_tip(pose)
    return _paint((~cut, WHITE), (ring(cut) & pose.head.mask, LINEART))


def _trinket(picture: str, left: float, top: float, inks: dict[str, Colour]) -> list[tuple[Mask, Colour]]:
    """The coats of a text picture with an outline."""
    def where(letters: str) -> Mask:
        return GRID.stencil(picture, int(left), int(top), letters)
    return [(ring(where("".join(inks))), LINEART), *((where(letter), ink) for letter, ink in inks.items())]


def _flower(petals: Ramp) -> Cell:
    def draw(pose: Pose) -> Pixels:
        x, _, radius = pose.head.spine[0]
        return _paint(*_trinket(".pp... pppPP. ppoPP. .PPP.g .PP.gg", x + radius - 6, pose.top + 1,
                                {"p": petals[4], "P": petals[3], "o": GOLD[4], "g": LEAF[3]}))
    return draw


def _butterfly(pose: Pose) -> Pixels:
    """Perched on the tail's tip."""
    x, y, _ = next(part for part in pose.parts if part.kind is Kind.TAIL).spine[-1]
    return _paint(*_trinket("ww...ww wWW.WWw .WWbWW. ..wbw.. .ww.ww.", min(x - 3, CELL - 8), y - 5,
                            {"w": BLUE[4], "W": BLUE[3], "b": BLUE[0]}))


def _bell_collar(pose: Pose) -> Pixels:
    x, y, _ = pose.head.spine[0]
    outlined = grow(pose.head.mask)
    neck = (fur(pose) > 0) & ~outlined & (GRID.y > y + 1)
    return _paint((grow(grow(outlined)) & neck, STEEL[2]), (grow(outlined) & neck, STEEL[3]),
                  *_trinket("lgg ggG gGG", x - 1, min(y + 6, CELL - 5),
                            {"l": GOLD[4], "g": GOLD[3], "G": GOLD[2]}))


# Sheets with one block and no list of names.
POSE_SHEETS: dict[str, Cell] = {
    "lineart": flat(lines, LINEART),
    "shader_mask": _shader_mask,
    "shader_lighting": flat(lambda pose: sheen(pose) * 0.3, colour("fff3c4")),
    "heterochromiamask": flat(lambda pose: GRID.x > pose.head.spine[0][0]),
}

# From the table's name in dicts/ to its sheet and the sheet's blocks.
TABLES: dict[str, tuple[str, dict[str, Cell]]] = {
    "tortie_patches": ("patches_tortie", {
        "BLOTCHES": flat(patches), "BRINDLE": flat(markings.brindle), "SPLIT": flat(markings.split_face)}),
    "white_patches_little": ("patches_white_little", {"TOES": _white(markings.toes), "BIB": _white(markings.bib)}),
    "white_patches_mid": ("patches_white_mid", {"TUXEDO": _white(socks)}),
    "white_patches_high": ("patches_white_high", {"APRON": _white(markings.apron)}),
    "white_patches_mostly": ("patches_white_mostly", {"VAN": _white(markings.van)}),
    "white_patches_points": ("patches_points", {
        "COLOURPOINT": flat(lambda pose: fur(pose) * (1 - points(pose)) * 0.9, colour("fff4e0"))}),
    "white_patches_vitiligo": ("patches_vitiligo", {"SNOWFLAKES": flat(markings.snowflakes)}),
    "eye": ("eyes", {"AMBER": _eyes("f7b53c"), "GREEN": _eyes("7fd05a"), "BLUE": _eyes("56b8f0")}),
    "skin": ("skin", {"PINK": _skin("f0949f"), "DUSKY": _skin("a8667a")}),
    "scar": ("scars", {"CLAWS": flat(markings.claw_marks, SCAR), "EYE": flat(markings.eye_scar, SCAR)}),
    "scar_missing": ("scars_missing_part", {"EARTIP": _torn_ear}),
    "plant": ("acc_plants", {"POPPY": _flower(RED), "VIOLET": _flower(VIOLET)}),
    "wild": ("acc_wilds", {"BUTTERFLY": _butterfly}),
}
SLOTS = {"acc_plants": "head", "acc_wilds": "tail"}
COLLAR_STYLE, COLLAR = "BELL", _bell_collar

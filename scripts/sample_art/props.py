"""Names the props and writes them, one PNG each."""
from pathlib import Path

from . import props_animated as animated, props_loot as loot, props_nature as nature, props_village as village
from .files import write_png

STILLS = {
    "nature/oak": nature.oak,
    "nature/pine": nature.pine,
    "nature/bush": nature.bush,
    "nature/boulder": nature.boulder,
    "nature/mushrooms": nature.mushrooms,
    "village/cottage": village.cottage,
    "village/well": village.well,
    "village/chest": village.chest,
    "village/barrel": village.barrel,
    "village/crate": village.crate,
    "village/sign": village.sign,
    "loot/potion_health": loot.round_potion,
    "loot/potion_mana": loot.tall_potion,
    "loot/potion_poison": loot.cone_potion,
    "loot/sword": loot.sword,
    "loot/shield": loot.shield,
    "loot/key": loot.key,
    "loot/gem": loot.gem,
    "loot/spellbook": loot.spellbook,
}
ANIMATIONS = {"village/torch": animated.torch, "village/banner": animated.banner, "loot/coin": animated.coin}


def write(folder: Path) -> None:
    for name, draw in STILLS.items():
        write_png(folder / f"{name}.png", draw().finish())
    for name, draw_frame in ANIMATIONS.items():
        for frame in range(animated.FRAMES):
            write_png(folder / f"{name}_{frame + 1}.png", draw_frame(frame).finish())

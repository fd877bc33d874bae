"""The picture at the top of the README."""
from doc_pictures import render, save, trimmed

SPRITES = {
    "props": ["nature/oak", "village/cottage", "village/well", "village/banner_1", "village/torch_1", "village/chest",
              "village/barrel", "loot/sword", "loot/potion_mana", "loot/coin_1", "nature/mushrooms", "nature/pine"],
    "cats": ["Tiger/MARMALADE/walking", "Pointed/BISCUIT/sitting", "Mittens/INK/standing", "Dapple/FROST/kitten",
             "Patchwork/MARMALADE/sleeping", "Plain/SLATE/sitting", "Tiger/SLATE/kitten", "Dapple/COCOA/walking",
             "Patchwork/INK/standing", "Mittens/COCOA/sitting"],
    "characters": ["witch/south/0", "witch/east/1", "porter/south/0", "porter/west/3",
                   *(f"crowd/{number}/south/0" for number in range(7))],
}


def draw() -> None:
    save("sample", [[trimmed(render(atlas, name)) for name in names] for atlas, names in SPRITES.items()])

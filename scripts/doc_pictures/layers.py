"""The pictures of docs/layers.md."""
from doc_pictures import render, save

PALETTES = ["lime", "berry", "tide", "honey"]


def draw() -> None:
    save("layers-blobs", [[render("slimes", f"blob/{palette}") for palette in PALETTES[:3]]], scale=3)
    poses = [*(f"glad/{frame}" for frame in range(4)), "sleepy/0", "cross/0"]
    save("layers-slimes", [[render("slimes", f"slime/{palette}/{pose}") for pose in poses] for palette in PALETTES],
         scale=3)

"""The pictures of the guide to characters."""
import json

from PIL import Image

from doc_pictures import ROOT, render, save, trimmed

SCOUT = ROOT / "art_src/characters/scout"


def standing(*arguments: str) -> Image.Image:
    """The first of a sheet's five columns and of its rows."""
    sheet = render("characters", *arguments)
    return sheet.crop((0, 0, sheet.width // 5, sheet.width // 5))


def draw() -> None:
    raw = [Image.open(SCOUT / name).convert("RGBA") for name in ["rotations/south.png", "items/top_jacket/frame_0.png"]]
    looks = [json.dumps({"body": "scout", "wear": {"top_jacket": color}})
             for color in ["#c03030", "#303048", "#f0e0a0"]]
    save("item", [[*raw, standing("scout/top_jacket", "--classes"), *(standing("--look", look) for look in looks)]])
    save("look", [[render("characters", f"witch/{direction}") for direction in pair]
                  for pair in [("south", "north"), ("east", "west")]])
    save("crowd", [[trimmed(render("characters", f"crowd/{number}/south/0")) for number in range(12)]])

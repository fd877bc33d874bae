"""What the tests of Godot, LÖVE and C++ share."""
import json

from PIL import Image

from awkward import SPRITES, speckled
from project import REPOSITORY

# Names that clash, or that are not allowed, as files or as identifiers.
CLASHING = ["a-b", "a_b", "a/b", "Hero", "hero", "aux", "tab\there", "line\nbreak", "what??/x", "x.tres/y", "x",
            "*", "猫", "犬", "n" * 250]
SETTINGS = [{"match": "wide", "pivot": [0.25, 1]}, {"match": "panel", "borders": [1, 2, 3, 4]}]
ODD_WALK = "say \"hi\" \\ é"
MORE_SPRITES = {
    **SPRITES,
    **{name: speckled((4, 4), (1, 1, 2, 2), 11).rotate(90 * number).crop((0, 0, 4 + number, 4))
       for number, name in enumerate([*CLASHING, f"{ODD_WALK}_1", f"{ODD_WALK}_2"])},
}


def bake_hats(project, export):
    """Bakes the sample's hats, whose frames have a `dy`, as the atlas "hats". Returns its manifest."""
    project.rule("hats", kind="hats", source=str(REPOSITORY / "art_src/hats/Hats"), export=[export])
    project.run("bake", "hats")
    manifest = project.manifest("hats")
    assert any("dy" in frame for frames in manifest["animations"].values() for frame in frames)
    return manifest


def frame_picture(folder, frame, room):
    """A frame as the manifest in that folder defines it, with `room` (x, y) added on every side."""
    manifest = json.loads((folder / "manifest.json").read_text())
    sprite = manifest["sprites"][frame["sprite"]]
    picture = Image.new("RGBA", [side + 2 * more for side, more in zip(sprite["size"], room)])
    with Image.open(folder / manifest["pages"][sprite["page"]]["file"]) as page:
        x, y, w, h = (sprite[key] for key in "xywh")
        box = page.convert("RGBA").crop((x, y, x + w, y + h))
    left, top = sprite["offset"]
    picture.paste(box, (left + room[0] + frame.get("dx", 0), top + room[1] + frame.get("dy", 0)))
    return picture

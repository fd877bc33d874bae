"""Formulas as sources of the kind layers."""
import json

from PIL import Image

from project import schema


def test_a_frame_masks_a_texture_and_an_edit_remakes_only_its_cards(empty):
    (empty.root / "art").mkdir()
    frame = Image.new("RGBA", (4, 1), (0, 0, 0, 255))
    frame.putpixel((1, 0), (0, 0, 0, 0))
    frame.save(empty.root / "art/frame.png")
    empty.write("art/fire.json", json.dumps({"color": "rgb(level * x, w, 0)"}))
    empty.write("art/ice.json", json.dumps({"let": {"cold": "#0000ff"}, "color": "cold"}))
    empty.rule("cards", "layers", source="art", definitions={"level": 10}, axes={"type": ["fire", "ice"]},
               sprites={"{type}": {"texture": "{type}.json", "mask": "frame.png"},
                        "bar": {"formula": "rgb(0, level + x, 0)", "size": [2, 1]}})
    schema("rule").validate(json.loads((empty.root / "rules/cards.json").read_text()))
    empty.run("bake", "--strict")
    assert empty.pixels("cards", "fire") == [(0, 4, 0, 255), (0, 0, 0, 0), (20, 4, 0, 255), (30, 4, 0, 255)]
    assert empty.pixels("cards", "bar") == [(0, 10, 0, 255), (0, 11, 0, 255)]

    empty.write("art/ice.json", json.dumps({"color": "#00ffff"}))
    assert empty.report("bake")["atlases"]["cards"]["invalidated"] == 1
    empty.write("art/ice.json", '{"color": "rgb(levle, 0, 0)"}')
    assert 'art/ice.json:1:16: error: unknown name "levle"' in empty.run("bake", status=1).stderr

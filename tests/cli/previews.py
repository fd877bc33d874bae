"""Reads the data in a preview's folder as its page does."""
import json


def handed_over(script):
    text = script.read_text(encoding="utf-8")
    return json.loads(json.loads(text[text.index("JSON.parse(") + len("JSON.parse("):-len("));\n")]))


def listed(folder, name):
    entry, = [atlas for atlas in handed_over(folder / "data/status.js")["atlases"] if atlas["name"] == name]
    return entry


def atlas_data(folder, name):
    """With its parts put in, or None if the atlas has no data."""
    file = listed(folder, name)["file"]
    if file is None:
        return None
    atlas = handed_over(folder / file) | {"images": {}}
    for part in (handed_over(folder / part) for part in atlas["parts"]):
        atlas["manifest"] |= part.get("lists", {})
        atlas["images"] |= part.get("images", {})
        atlas |= part.get("origins", {})
    return atlas

"""The sample's banner in each of its variants."""
from doc_pictures import render, save, trimmed


def draw() -> None:
    names = ["", "@blue", "@green", "@gold", "@night", "@clan-1", "@clan-2"]
    save("variants", [[trimmed(render("banners", f"banner_1{name}")) for name in names]])

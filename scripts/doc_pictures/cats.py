"""The pictures of the page on whole cats."""
import json

from doc_pictures import ROOT, render, save, trimmed


def draw() -> None:
    clan = json.loads((ROOT / "art_src/cats/clan.json").read_text(encoding="utf-8"))
    save("clan", [[trimmed(render("clan", cat["id"])) for cat in clan]], scale=3)
    save("cat-steps", [[render("clan", "maple", "--steps")]])

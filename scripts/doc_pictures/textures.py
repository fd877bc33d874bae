"""The sample's card textures, and docs/gallery.md, which shows each beside its formula."""
from pathlib import Path

from doc_pictures import ROOT, render

DUAL = "grass+poison"
OPENING = """# Gallery

The sample project's card backgrounds, each beside its file in `art_src/textures`. The kind is described in
[Textures](textures.md), and the language in [Formulas](formulas.md).
`scripts/make-doc-pictures textures` writes this page.

They share the definitions of `rules/textures.json`:
"""


def picture(name: str) -> str:
    """Writes a type's card, and gives the tag that shows it."""
    file = f"images/textures/{name.replace('+', '-')}.png"
    path = ROOT / "docs" / file
    path.parent.mkdir(exist_ok=True)
    # The grain compresses badly, and a palette halves the file.
    render("textures", f"{name}/card").convert("RGB").quantize(128).save(path, optimize=True)
    print(f"wrote {path}")
    return f'<img src="{file}" alt="{name}" width="130" height="180">'


def listing(path: Path) -> str:
    return f"```json\n{path.read_text()}```\n"


def draw() -> None:
    parts = [OPENING, listing(ROOT / "rules/textures.json")]
    for path in sorted((ROOT / "art_src/textures").glob("*.json")):
        parts += [f"## {path.stem.capitalize()}\n", f"<table><tr><td>{picture(path.stem)}</td><td>\n",
                  listing(path), "</td></tr></table>\n"]
    parts += ["## A dual type\n", f"`{DUAL}/card` has no file of its own: the rule joins the two types.\n",
              f"{picture(DUAL)}\n"]
    page = ROOT / "docs/gallery.md"
    page.write_text("\n".join(parts))
    print(f"wrote {page}")

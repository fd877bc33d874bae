"""docs/gallery.md, which `scripts/make-doc-pictures textures` writes."""
import re

from project import REPOSITORY

GALLERY = REPOSITORY / "docs/gallery.md"


def test_the_gallery_shows_every_formula_file_as_it_is():
    shown = dict(re.findall(r'alt="(\w+)".*?```json\n(.*?)```', GALLERY.read_text(), re.DOTALL))
    assert len(shown) == 18
    assert shown == {path.stem: path.read_text() for path in (REPOSITORY / "art_src/textures").glob("*.json")}


def test_the_gallery_shows_the_rule_as_it_is():
    assert (REPOSITORY / "rules/textures.json").read_text() in GALLERY.read_text()


def test_the_gallery_shows_every_picture():
    shown = {GALLERY.parent / name for name in re.findall(r'src="(.*?)"', GALLERY.read_text())}
    assert shown == set((REPOSITORY / "docs/images/textures").iterdir())

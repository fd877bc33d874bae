"""What an engine must draw of a kerned line, and of a nested sprite."""
import numpy as np
from PIL import Image

from meshes import boxes_overlap, save_wedges
from paintings import install_font

LINE = "AVATo."
ZOOM = 4
# The border gives a sprite at the page's edge the same soft fringe as any other.
NESTED = {"mesh": {"nest": True}, "bleed": True, "border": 1}


def bake_fonts(project, export=(), name="ui", folder="fonts"):
    install_font(project, f"{folder}/Sans.ttf")
    font = {"file": "Sans.ttf", "size": 24, "characters": LINE + " "}
    project.paint(f"{folder}/dot.png", (255, 0, 0, 255))
    project.rule(name, source=folder, export=export, fonts={
        "plain": font, "field": font | {"sdf": 4}, "large": font | {"size": 24 * ZOOM, "characters": "A"}})
    project.run("bake", name)


def ink(picture):
    """The alpha of what is drawn, without the clear margins."""
    alpha = picture.getchannel("A")
    return np.asarray(alpha.crop(alpha.point(lambda level: 255 * (level > 2)).getbbox()), int)


def written(project, font_name, text, name="ui"):
    """The line, set by the manifest's numbers."""
    manifest = project.manifest(name)
    font, line, pen = manifest["fonts"][font_name], Image.new("RGBA", (400, 160)), 8
    for before, character in zip(" " + text, text):
        glyph = font["glyphs"][character]
        pen += font["kerning"].get(before, {}).get(character, 0)
        with Image.open(project.out / name / manifest["pages"][glyph["page"]]["file"]) as page:
            box = (glyph["x"], glyph["y"], glyph["x"] + glyph["w"], glyph["y"] + glyph["h"])
            line.alpha_composite(page.convert("RGBA").crop(box), (pen + glyph["offset"][0], 8 + glyph["offset"][1]))
        pen += glyph["advance"]
    return line


def assert_is_the_kerned_line(project, picture):
    assert project.manifest("ui")["fonts"]["plain"]["kerning"]["A"]["V"] < 0
    drawn, wanted = ink(picture), ink(written(project, "plain", LINE))
    assert drawn.shape == wanted.shape and np.abs(drawn - wanted).max() <= 2


def assert_is_a_sharp_large_letter(project, picture):
    """A blurred enlargement would have edges several pixels wide."""
    drawn, wanted = ink(picture), ink(written(project, "large", "A"))
    assert np.abs(np.subtract(drawn.shape, wanted.shape)).max() <= ZOOM
    assert abs(drawn.sum() / wanted.sum() - 1) < 0.1
    assert ((drawn > 25) & (drawn < 230)).sum() < 2 * ((wanted > 25) & (wanted < 230)).sum()


def bake_nested(project, export=(), name="nested", folder="wedges", rotate=True):
    """Returns the art. Its boxes overlap, and with `rotate` some are turned."""
    art = save_wedges(project, 12, folder)
    project.rule(name, source=folder, export=export, atlas=NESTED | {"rotate": rotate})
    project.run("bake", name)
    manifest = project.manifest(name)
    assert boxes_overlap(manifest) and rotate == any("rotated" in sprite for sprite in manifest["sprites"].values())
    return art


def assert_shows_only(picture, art, zoom):
    """`picture` has the untrimmed sprite at its top left, enlarged with a linear filter."""
    drawn = np.asarray(picture.convert("RGBA"), float)
    alpha = Image.fromarray(art[..., 3]).resize((art.shape[1] * zoom, art.shape[0] * zoom), Image.BILINEAR)
    most = np.asarray(alpha.crop((0, 0, *picture.size)), float)
    # A neighbour would add to the alpha, or bring another colour. A mesh may only cut into the soft fringe.
    assert (drawn[..., 3] <= most + 6).all() and (drawn[..., 3][most > 200] > 190).all()
    assert np.abs(drawn[drawn[..., 3] > 200][:, 1:3] - art[art[..., 3] > 0][0, 1:3]).max() <= 4

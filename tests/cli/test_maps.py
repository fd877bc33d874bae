"""Companion maps and tilesets."""
import numpy as np
import pytest
from PIL import Image

from project import RED, noise, schema

MAPS = {"normal": {"suffix": "_n", "fill": "#8080ff"}, "glow": {"suffix": "_e"}}
FLAT = [128, 128, 255, 255]


def bake(project, status=0, **keys):
    project.rule("a", **{"source": "art", "maps": MAPS, **keys})
    done = project.run("bake", status=status)
    if status == 0:
        project.run("verify")
        schema("manifest").validate(project.manifest("a"))
    return done.stderr


def load(project, file):
    with Image.open(project.out / "a" / file) as image:
        return np.asarray(image.convert("RGBA"))


@pytest.fixture
def gem(empty):
    """A sprite with a clear border, and its normals, some of which have alpha 0."""
    empty.save("art/gem.png", np.pad(noise((4, 4), 1), [(2, 2), (1, 3), (0, 0)]))
    normals = noise((8, 8), 2)
    normals[::2, :, 3] = 0
    empty.save("art/gem_n.png", normals)
    return normals


def test_a_map_is_data_with_the_trim_of_its_sprite(empty, gem):
    empty.save("art/plain.png", np.asarray(Image.open(empty.root / "art/gem.png")))
    bake(empty, atlas={"premultiply": True, "extrude": 1}, variants={"dark": {"tint": "#808080"}})
    assert set(empty.manifest("a")["sprites"]) == {"gem", "gem@dark", "plain", "plain@dark"}
    for name in ["gem", "gem@dark"]:
        assert np.array_equal(empty.stored("a", name, "normal"), gem[2:6, 1:5])
    assert (empty.stored("a", "plain", "normal") == FLAT).all()
    assert not empty.stored("a", "gem", "glow").any()


def test_an_edit_of_a_map_reaches_its_twin_and_the_diff(empty, gem):
    bake(empty)
    (empty.out / "a").rename(empty.root / "old")
    empty.save("art/gem_n.png", gem[::-1])
    bake(empty)
    assert np.array_equal(empty.stored("a", "gem", "normal"), gem[::-1][2:6, 1:5])
    assert "1 repainted" in empty.run("diff", "old", "out/a", status=None).stdout
    (empty.root / "art/gem_n.png").unlink()
    bake(empty)
    assert (empty.stored("a", "gem", "normal") == FLAT).all()


def test_a_map_is_scaled_without_regard_to_its_alpha(empty):
    empty.paint("art/a.png", RED, (2, 1))
    empty.save("art/a_n.png", np.array([[[0, 0, 0, 0], [100, 200, 50, 200]]], np.uint8))
    bake(empty, atlas={"scales": [0.5], "filter": "smooth"})
    assert empty.stored("a", "a", "normal").tolist() == [[[50, 100, 25, 100]]]


def test_a_sheets_map_is_cut_like_it_and_follows_include(empty):
    normals = noise((8, 4), 2)
    normals[:, 4:] = 0
    empty.save("art/hero.png", noise((8, 4), 1))
    empty.save("art/hero_n.png", normals)
    bake(empty, include="hero.png", sheets=[{"match": "hero.png", "cell": 4, "names": ["up", "down"]}])
    assert np.array_equal(empty.stored("a", "hero/up", "normal"), normals[:, :4])
    assert not empty.stored("a", "hero/down", "normal").any()


def test_equal_twins_that_are_named_by_digest_are_one_file(empty):
    for number in range(2):
        empty.save(f"art/{number}.png", noise((8, 8), number))
    bake(empty, atlas={"max_size": 8, "page_name": "{hash}"})
    first, second = empty.manifest("a")["pages"]
    assert first["maps"] == second["maps"] and first["file"] != second["file"]


def test_mistakes_are_named(empty, gem):
    assert "cannot be rotated" in bake(empty, 1, atlas={"rotate": True})
    assert "two maps have this suffix" in bake(empty, 1, maps={"a": {"suffix": "_n"}, "b": {"suffix": "_n"}})
    assert "cut into islands" in bake(empty, 1, sheets=[{"match": "gem.png", "by": "islands"}])
    assert 'the pixi export leaves out the map "normal"' in bake(empty, export=["pixi"])
    empty.paint("art/letter_n.png", RED)
    assert 'there is no "letter", so it is packed as a sprite' in bake(empty)
    empty.save("art/gem_n.png", gem[1:])
    assert "it is 8x7 and that is 8x8" in bake(empty, 1)


def extruded(sheet, cell, by):
    rows = [[np.pad(sheet[y:y + cell, x:x + cell], [(by, by), (by, by), (0, 0)], "edge")
             for x in range(0, sheet.shape[1], cell)] for y in range(0, sheet.shape[0], cell)]
    return np.vstack([np.hstack(row) for row in rows])


def test_a_tileset_keeps_its_grid_at_every_scale_with_its_maps_and_variants(empty):
    tiles, normals = noise((12, 8), 1), noise((12, 8), 2)
    tiles[:4, :4] = normals[2:, 2:, 3] = 0
    empty.save("art/ground/tiles.png", tiles)
    empty.save("art/ground/tiles_n.png", normals)
    bake(empty, sheets=[{"match": "tiles.png", "cell": 4, "tileset": True}], atlas={"extrude": 1, "scales": [1, 2]},
         variants={"night": {"tint": "#000000"}})
    manifest = empty.manifest("a")
    entry = manifest["tilesets"]["ground/tiles"]
    assert not manifest["sprites"]
    assert [entry[key] for key in ["cell", "columns", "rows", "margin", "spacing"]] == [[4, 4], 3, 2, 1, 2]
    assert np.array_equal(load(empty, entry["file"]), extruded(tiles, 4, 1))
    assert np.array_equal(load(empty, entry["maps"]["normal"]), extruded(normals, 4, 1))
    assert not load(empty, manifest["tilesets"]["ground/tiles@night"]["file"])[..., :3].any()
    assert empty.manifest("a/2x")["tilesets"]["ground/tiles"]["cell"] == [8, 8]
    assert np.array_equal(load(empty, "2x/ground/tiles.png"), extruded(tiles.repeat(2, 0).repeat(2, 1), 8, 1))
    empty.run("preview", "-o", "shown")

"""Characters with several moves and directions, and items that hide others or have their own colours."""
import json
import shutil

import numpy as np
import pytest
from PIL import Image

from project import REPOSITORY, schema

HEROES = json.loads((REPOSITORY / "rules/heroes.json").read_text())
del HEROES["settings"]  # its patterns name directions and moves that some tests leave out
WAYS = ["south", "east", "north"]


@pytest.fixture
def heroes(empty):
    shutil.copytree(REPOSITORY / "art_src/heroes", empty.root / "art_src/heroes")
    empty.body = empty.root / "art_src/heroes/scout"
    return empty


def bake(project, *flags, status=0, **keys):
    project.rule("h", **{**HEROES, **keys})
    said = project.run("bake", *flags, status=status).stderr
    if status == 0:
        schema("rule").validate({**HEROES, **keys})
        schema("manifest").validate(project.manifest("h"))
    return said


def pixels(path):
    return np.array(Image.open(path).convert("RGBA"))


def cells(project, sheet):
    """By row, column, y, x and channel."""
    whole = pixels(project.out / f"h/scout/{sheet}.png")
    return whole.reshape(len(whole) // 64, 64, -1, 64, 4).transpose(0, 2, 1, 3, 4)


def repaint(paths, change):
    for path in paths:
        Image.fromarray(change(pixels(path)).astype(np.uint8)).save(path)


def test_each_move_has_its_sheets_and_animations(heroes):
    bake(heroes, "--strict", directions=["west", "south"])
    manifest = heroes.manifest("h")
    assert [cells(heroes, f"{move}/body").shape[:2] for move in ["stand", "walk", "jump"]] == [(2, 1), (2, 4), (2, 5)]
    name = "knight/jump/west"
    assert manifest["animations"][name] == [{"ms": 90, "sprite": f"{name}/{n}"} for n in range(5)]
    assert len(manifest["animations"]) == 12 and {name.split("/")[1] for name in manifest["repeats"]} == {"jump"}
    layers = [cells(heroes, f"jump/{name}") for name in ["body", "skin_shade", "top_tee_shade", "bottom_shorts_shade"]]
    east = pixels(heroes.body / "animations/jump/east/frame_2.png")
    assert np.array_equal(sum(layer[0, 2, ..., 3] > 0 for layer in layers), east[:, ::-1, 3] > 0)


def test_a_direction_is_mirrored_only_in_the_moves_that_lack_it(heroes):
    for folder in [heroes.body, *(heroes.body / "items").iterdir()]:
        shutil.copytree(folder / "animations/jump/south", folder / "animations/jump/west")
    bake(heroes, directions=[*WAYS, "west"])
    jump, walk = cells(heroes, "jump/hat_plumed"), cells(heroes, "walk/hat_plumed")
    assert np.array_equal(jump[3], jump[0]) and np.array_equal(walk[3], walk[1, :, :, ::-1])


@pytest.mark.parametrize("move, folder, is_same_move", [
    ("walk", "crouched-walking", False), ("walk", "walk-backwards", False), ("jump", "jump_kick", False),
    ("jump", "jumping-2", False), ("walk", "Walking-0a7c6193", True), ("walk", "walking-8-frames", True),
    ("jump", "jumping-1-0a7c6193", True)])
def test_a_direction_is_never_taken_from_another_move(heroes, move, folder, is_same_move):
    shutil.rmtree(heroes.body / "items")
    shutil.copytree(heroes.body / f"animations/{move}/south", heroes.body / f"animations/{folder}/west")
    bake(heroes, directions=[*WAYS, "west"], items={}, looks={})
    sheet = cells(heroes, f"{move}/body")
    assert np.array_equal(sheet[3], sheet[0] if is_same_move else sheet[1, :, :, ::-1])


def test_a_move_is_not_made_of_other_moves(heroes):
    shutil.rmtree(heroes.body / "items")
    animations, keys = heroes.body / "animations", {"items": {}, "looks": {}}
    (animations / "jump").rename(animations / "running-jump")
    assert "the run to the south is missing" in bake(heroes, status=1, moves=["run"], **keys)
    (animations / "walk").rename(animations / "sad-walk")
    bake(heroes, moves=["walk"], **keys)
    (animations / "scary-walk").mkdir()
    (animations / "sad-walk/north").rename(animations / "scary-walk/north")
    assert "several animations could be the walk" in bake(heroes, status=1, moves=["walk"], **keys)


def test_numbered_frames_and_an_exports_folder_names_are_read(heroes):
    bake(heroes)
    before = heroes.manifest("h")["files"]
    item = heroes.body / "items/top_jacket"
    for row, way in enumerate(WAYS):
        for column, frame in enumerate([f"rotations/{way}", *(f"animations/walk/{way}/frame_{n}" for n in range(4))]):
            (item / f"{frame}.png").rename(item / f"frame_{5 * row + column}.png")
    (heroes.body / "animations/jump").rename(heroes.body / "animations/jumping-1")
    (heroes.body / "animations/walk").rename(heroes.body / "walk4")
    bake(heroes, "--strict")
    assert heroes.manifest("h")["files"] == before


def test_an_item_keeps_its_own_colours_and_hides_the_hair(heroes):
    bald = {**HEROES["looks"]["knight"], "wear": {**HEROES["looks"]["knight"]["wear"]}}
    del bald["wear"]["hair_long"]
    bake(heroes, looks={**HEROES["looks"], "bald": bald})
    raw = pixels(heroes.body / "items/hat_plumed/animations/jump/east/frame_2.png").astype(int)
    is_helmet = (raw[..., 3] > 0) & (raw[..., 1] < 2 * raw[..., 0])
    lifted = cells(heroes, "jump/hat_plumed")[1, 2]
    assert np.array_equal(lifted[..., 3] > 0, is_helmet) and np.abs(lifted - raw)[is_helmet].max() <= 12
    assert not cells(heroes, "jump/hat_plumed_shade").any()
    assert heroes.pixels("h", "knight/jump/north/1") == heroes.pixels("h", "bald/jump/north/1")


def test_the_mannequins_light_is_taken_off_the_rim(heroes):
    def spill(frame):
        frame = frame.astype(int)
        is_key = frame[..., 1] > 2 * frame[..., 0]
        frame[np.roll(is_key, -1, 0) & ~is_key & (frame[..., 3] > 0), 1] += 25
        return frame.clip(0, 255)

    bake(heroes)
    clean = cells(heroes, "walk/hat_plumed").astype(int)
    repaint((heroes.body / "items/hat_plumed").rglob("*.png"), spill)
    bake(heroes)
    outline = (clean == (33, 24, 38, 255)).all(-1)
    assert np.abs(cells(heroes, "walk/hat_plumed") - clean)[outline].max() <= 12


def test_an_item_has_the_same_bands_whatever_palette_each_request_had(heroes):
    def as_one_request(gain, joined):
        def change(frame):
            green = frame[..., 1].astype(int)
            is_cloth = (green > frame[..., 0] + 40) & (green > frame[..., 2].astype(int) + 40)
            shade = np.digitize(green, [120, 170, 215])
            levels = np.array([(10, 100, 20), (18, 144, 30), (34, 196, 44), (98, 236, 88)])
            if joined:
                levels[:2] = levels[:2].mean(0)
            frame[is_cloth, :3] = (levels[shade] * gain)[is_cloth]
            return frame
        return change

    bake(heroes)
    before = cells(heroes, "jump/top_jacket_shade")[..., 0]
    for way, gain in zip(WAYS, [0.85, 1.05, 0.95]):
        paths = [path for path in (heroes.body / "items/top_jacket").rglob("*.png") if way in path.parts + (path.stem,)]
        repaint(paths, as_one_request(gain, way == "east"))
    bake(heroes)
    after = cells(heroes, "jump/top_jacket_shade")[..., 0]
    for band in np.unique(before[before > 0]):
        assert np.bincount(after[before == band]).max() >= 0.97 * (before == band).sum(), band


def test_a_pose_may_hide_most_of_an_item_but_standing_may_not(heroes):
    def with_a_fifth_of_the_item(frame):
        def change(dressed):
            seen = np.cumsum(dressed[..., 1] > dressed[..., 0].astype(int) + 40).reshape(64, 64)
            return np.where((seen > seen.max() // 5)[..., None], pixels(heroes.body / frame), dressed)
        return change

    for frame, warnings in [("animations/jump/south/frame_2.png", 0), ("animations/walk/south/frame_1.png", 1)]:
        repaint([heroes.body / "items/top_jacket" / frame], with_a_fifth_of_the_item(frame))
        assert bake(heroes).count("covers an area") == warnings


def test_an_npc_has_the_moves_that_it_has(heroes):
    shutil.copytree(heroes.body, heroes.body.with_name("guard"), ignore=shutil.ignore_patterns("items", "jump"))
    bake(heroes, npcs=["guard"])
    assert set(heroes.manifest("h")["characters"]["npcs"]["guard"]["moves"]) == {"stand", "walk"}
    assert pixels(heroes.out / "h/guard/walk/guard.png").shape == (256, 256, 4)


@pytest.mark.parametrize("keys, message", [
    ({"moves": ["walk", "swim"]}, "the swim to the south is missing"),
    ({"moves": ["walk", "walk"]}, "listed twice"),
    ({"moves": ["a/b"]}, "cannot be the name of a folder"),
    ({"directions": ["southeast"]}, 'did you mean "south-east"'),
    ({"directions": ["south-east"]}, "the standing frame that faces south-east is missing"),
    ({"items": {"hat_plumed": {"colors": "own", "hide": "hat"}}}, "its own slot"),
    ({"items": {}}, "this item takes a colour"),
    ({"looks": {"a": {"body": "scout", "wear": {"hat_plumed": "#ff0000"}}}}, "has its own colours"),
], ids=str)
def test_mistakes_are_named(heroes, keys, message):
    assert message in bake(heroes, status=1, **keys)


def test_an_item_that_does_not_match_its_bodys_frames_is_named(heroes):
    jump = heroes.body / "items/hair_long/animations/jump"
    shutil.rmtree(jump / "east")
    shutil.copy(jump / "north/frame_4.png", jump / "north/frame_5.png")
    said = bake(heroes, status=1)
    assert said.count("error:") == 2 and "with the rest of that move" in said and "this move has 5 frames" in said


def test_an_own_item_that_is_not_on_its_mannequin_is_warned_of(heroes):
    assert "shows no mannequin" in bake(heroes, items={"hat_plumed": {"colors": "own", "stand_in": "#ff00ff"}})

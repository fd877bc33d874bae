"""Looks, crowds, NPCs and exports as downloaded, on the sample's art."""
import json
import shutil
import subprocess

import pytest
from PIL import Image, ImageOps

from project import REPOSITORY, schema

ART = REPOSITORY / "art_src/characters"
DIRECTIONS = ["south", "east", "north"]
ADA = {"body": "scout", "skin": "#c07a4b",
       "wear": {"shoes_boots": "#704828", "top_jacket": "#c03030", "hair_long": "#402010"}}


@pytest.fixture
def town(empty):
    """One body with four items."""
    shutil.copytree(ART / "scout", empty.root / "art/scout", ignore=shutil.ignore_patterns("items"))
    for item in [*ADA["wear"], "top_sweater"]:
        shutil.copytree(ART / "scout/items" / item, empty.root / "art/scout/items" / item)
    return empty


def rule(project, **keys):
    project.rule("town", "characters", source="art", **keys)
    schema("rule").validate(json.loads((project.root / "rules/town.json").read_text()))


def rendered(project, *arguments):
    project.run("render", "town", *arguments, "-o", "picture.png")
    return Image.open(project.root / "picture.png").convert("RGBA")


def test_a_look_walks_in_four_directions(town):
    rule(town, looks={"ada": ADA})
    town.run("bake", "--strict")
    manifest = town.manifest("town")
    assert len(manifest["sprites"]) == 20
    assert [frame["sprite"] for frame in manifest["animations"]["ada/west"]] == [f"ada/west/{n}" for n in range(1, 5)]
    assert rendered(town, "ada/west/2") == ImageOps.mirror(rendered(town, "ada/east/2"))
    assert (0xc0, 0x30, 0x30, 255) in town.colors("town", "ada/south/0")


def test_a_new_colour_remakes_one_look_and_extracts_nothing(town):
    rule(town, looks={"ada": ADA, "bo": {"body": "scout"}})
    town.run("bake")
    rule(town, looks={"ada": ADA, "bo": {"body": "scout", "wear": {"top_tee": "#2040c0"}}})
    counters = town.report("bake")["atlases"]["town"]
    assert counters["jobs_run"] == 0 and 0 < counters["invalidated"] <= 20
    assert (0x20, 0x40, 0xc0, 255) in town.colors("town", "bo/south/0")


def test_a_crowd_follows_its_seed_and_keeps_its_members_as_it_grows(town):
    def crowd(**keys):
        rule(town, crowd=keys, palette=["#102030", "#c0b0a0"])
        town.run("bake")
        return town.manifest("town")["characters"]["looks"]

    few = crowd(count=4, seed=1)
    assert {color for look in few.values() for color in look["wear"].values()} == {"#102030", "#c0b0a0"}
    assert crowd(count=4, seed=2) != few
    many = crowd(count=8, seed=1)
    assert len(many) == 8 and all(many[name] == look for name, look in few.items())


@pytest.mark.parametrize("keys, message", [
    ({"looks": {"ada": {"body": "scuot"}}}, 'did you mean "scout"'),
    ({"looks": {"ada": {"body": "scout", "wear": {"top_jaket": "#000000"}}}}, 'did you mean "top_jacket"'),
    ({"looks": {"ada": {"body": "scout", "wear": {"top_jacket": "#000000", "top_sweater": "#000000"}}}}, "slot top"),
    ({"crowd": 1_000_000}, "2,000,000"),
    ({"npcs": ["scuot"]}, 'did you mean "scout"'),
])
def test_a_mistake_in_the_rule_is_named(town, keys, message):
    rule(town, **keys)
    errors = town.run("bake", status=1).stderr
    assert "rules/town.json:1:" in errors and message in errors


def test_what_is_still_to_be_generated_is_a_warning(town):
    rule(town, items={"hat_fez": {"prompt": "a fez"}}, bodies={"giant": {"prompt": "a giant"}})
    assert town.run("bake").stderr.count("has a prompt and no frames yet") == 2


def test_an_item_may_have_its_own_stand_in_colour(town):
    rule(town)
    town.run("bake")
    shades = (town.out / "town/scout/top_sweater_shade.png").read_bytes()
    hair = (town.out / "town/scout/hair_long_shade.png").read_bytes()
    rule(town, items={"top_sweater": {"stand_in": "#ff00ff"}})
    # The item, and a search of the body for the new colour.
    assert town.report("bake")["atlases"]["town"]["jobs_run"] == 2
    assert (town.out / "town/scout/top_sweater_shade.png").read_bytes() != shades
    assert (town.out / "town/scout/hair_long_shade.png").read_bytes() == hair


@pytest.mark.parametrize("state, walk, frame", [
    ("", "walk", "frame_{:03}.png"),
    ("", "Walking-0a7c6193", "{}.png"),
    ("Idle/", "walking-4-frames", "frame_{}.png"),
])
def test_an_export_works_as_downloaded(empty, state, walk, frame):
    lengths = {"south": 12, "east": 4, "north": 6}
    for name in ["hero", "guard"]:
        folder = empty.root / "art" / name / state
        shutil.copytree(ART / "scout/rotations", folder / "rotations")
        for direction, length in lengths.items():
            (folder / "animations" / walk / direction).mkdir(parents=True)
            for number in range(length):
                shutil.copy(ART / f"scout/walk4/{direction}/frame_{number % 4}.png",
                            folder / "animations" / walk / direction / frame.format(number))
    empty.paint("art/guard/portrait.png", (1, 2, 3, 255))
    rule(empty, npcs=["guard"])
    empty.run("bake", "--strict")

    section = empty.manifest("town")["characters"]
    assert section["bodies"]["hero"]["walk"] == section["npcs"]["guard"]["walk"] == lengths
    assert (empty.out / "town/guard/portrait.png").exists()
    cell = section["npcs"]["guard"]["cell"]
    sheet = Image.open(empty.out / "town/guard/guard.png")
    eleventh = Image.open(ART / "scout/walk4/south/frame_2.png").convert("RGBA")
    assert sheet.crop((11 * cell, 0, 12 * cell, cell)).getchannel("A") == eleventh.getchannel("A")
    assert sheet.crop((5 * cell, cell, 13 * cell, 2 * cell)).getbbox() is None


def test_render_draws_a_look_that_the_rule_lacks_and_bakes_nothing(town):
    rule(town)
    picture = rendered(town, "--look", json.dumps(ADA))
    assert not town.out.exists() and not town.cache.exists()
    town.write("ada.json", json.dumps(ADA))
    assert rendered(town, "--look", "ada.json", "--scale", "2").size == (2 * picture.width, 2 * picture.height)
    rule(town, looks={"ada": ADA})
    side = picture.width // 5
    assert rendered(town, "ada/south").tobytes() == picture.crop((side, 0, 5 * side, side)).tobytes()
    assert 'did you mean "ada/east/1"' in town.run("render", "town", "ada/est/1", "-o", "x.png", status=1).stderr


def test_the_example_program_draws_what_render_does(sample, town):
    subprocess.run([sample.program.parent / "examples/compose_look", sample.out / "characters", town.root / "look.png"],
                   check=True)
    example = Image.open(town.root / "look.png").convert("RGBA")
    sample.run("render", "characters", "--look", json.dumps(ADA), "-o", town.root / "baker.png")
    baker = Image.open(town.root / "baker.png").convert("RGBA")
    assert baker.crop((0, 0, *example.size)).tobytes() == example.tobytes()


@pytest.mark.parametrize("extras, start", [
    (["rotations/west.png"], "rotations/west.png: note: this is not read"),
    (["walk4/west/frame_0.png"], "walk4/west: note: this is not read"),
    (["rotations/north-east.png", "rotations/west.png", "walk4/west/frame_0.png", "walk4/west/frame_1.png"],
     "rotations/west.png: note: this and 2 more like it are not read"),
])
def test_art_for_other_directions_gets_one_note(town, extras, start):
    shutil.rmtree(town.root / "art/scout/items")
    rule(town)
    assert "note:" not in town.run("bake", "--strict").stderr
    for name in extras:
        town.write(f"art/scout/{name}", (ART / "scout/rotations/east.png").read_bytes())
    said = town.run("bake", "--strict").stderr
    assert f"art/scout/{start}" in said
    assert said.count("west is east mirrored") == 1

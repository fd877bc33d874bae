"""A player's clan_cats.json as the list of cats, on the game folder of test_cats.py."""
import json

import pytest

from test_cats import AMBER, BLACK, BLUE, CLEAR, GINGER, INK, LEAF, ROSE, WHITE, Game, dot

SAVED = {"ID": "7", "pelt_name": "Single", "pelt_color": "GINGER", "moons": 30, "sprite_adult": "sit",
         "white_patches": None, "tint": "none", "dead": False}


@pytest.fixture
def game(empty):
    game = Game(empty)
    for name, cell in {"lineart_sc": dot(BLUE, 3), "lineart_df": dot(ROSE, 3), "line_sc_overlay": dot(LEAF, 1)}.items():
        game.image(name, 2, cell * 2)
    # Each has a block for each of three stages.
    game.image("fademask", 6, [WHITE, WHITE, CLEAR, WHITE, CLEAR, CLEAR] * 4)
    game.image("fadedarkforest", 6, [AMBER] * 24)
    return game


def save(game, **fields):
    game.project.write("clan_cats.json", json.dumps([SAVED | fields], indent=1))
    game.project.rule("cats", "pelts", source="game", cats="clan_cats.json", draw="cat")


@pytest.mark.parametrize("fields, pixels", [
    ({}, [GINGER] * 3 + [INK]),
    ({"moons": 3, "sprite_kitten": "sit", "sprite_adult": "lie"}, [GINGER] * 3 + [INK]),
    ({"pelt_name": "Tortie", "tortie_base": "single", "tortie_pattern": "tortiesolid", "tortie_color": "BLACK",
      "pattern": "LEFT"}, [BLACK, GINGER, BLACK, INK]),
    ({"white_patches": "EAR", "white_patches_tint": "cream"}, [GINGER, (250, 240, 200, 255), GINGER, INK]),
    ({"specialty": "CUT", "accessory": "LEAF"}, [LEAF, GINGER, ROSE, INK]),
    ({"dead": True}, [GINGER, LEAF, GINGER, BLUE]),
    ({"dead": True, "df": True}, [GINGER] * 3 + [ROSE]),
    ({"status": {"group_history": [{"group": "1"}, {"group": "4"}]}}, [GINGER] * 3 + [ROSE]),
    ({"dead": True, "df": True, "opacity": 60}, [AMBER, GINGER, AMBER, ROSE]),
    ({"dead": True, "df": True, "opacity": 60, "prevent_fading": True}, [GINGER] * 3 + [ROSE]),
], ids=str)
def test_a_saved_cat_is_drawn_as_the_game_draws_it(game, fields, pixels):
    save(game, **fields)
    game.project.run("bake", "--strict")
    assert game.project.pixels("cats", "7") == pixels


def test_an_accessory_that_the_sprites_lack_is_left_out_with_a_warning(game):
    save(game, accessory=["MODDED", "LEAF"])
    assert 'these sprites have no "MODDED"' in game.project.run("bake").stderr
    assert game.project.pixels("cats", "7") == [LEAF, GINGER, GINGER, INK]


def test_a_mistake_is_reported_at_its_line_of_the_save(game):
    save(game, pelt_color="PUCE")
    assert [(file, line) for file, line, _ in game.errors()] == [("clan_cats.json", 5)]

"""Lists of cats, whole cats and their steps, on a game folder of flat colours whose cells are 2x2."""
import json
import shutil

import pytest
from PIL import Image

CLEAR, WHITE = (0, 0, 0, 0), (255, 255, 255, 255)
GINGER, BLACK, AMBER, BLUE = (200, 100, 40, 255), (30, 30, 40, 255), (250, 180, 0, 255), (0, 90, 250, 255)
INK, LEAF, ROSE = (9, 9, 9, 255), (0, 150, 0, 255), (250, 90, 120, 255)
CAT = {"name": "Single", "colour": "GINGER", "pose": "sit"}
TORTIE = CAT | {"name": "Tortie", "tortie_base": "single", "tortie_pattern": "Single", "tortie_colour": "BLACK",
                "tortie_marking": "LEFT"}


def dot(color, index):
    return [color if i == index else CLEAR for i in range(4)]


class Game:
    """Its blocks are one column of two poses."""

    def __init__(self, project):
        self.project = project
        self.table("pose_sprite_data", {"sheet_layout": [1, 2], "poses": ["sit", "lie"]})
        self.table("pelt_color_palettes", {"GINGER": {"base": "#c86428"}, "BLACK": {"base": "#1e1e28"}})
        self.table("pelt_to_recipe", {"Single": "Plain", "Tortie": "Patched"})
        self.table("pelt_recipes/Plain", {
            "name": "Plain", "layer_order": ["fur"], "layers": {"fur": {"group_name": "BASE", "color": "base"}},
            "exceptions": [{"poses": "lie", "layers": {"fur": {"opacity": 50}}}]})
        self.patched("{tortie_marking}")
        self.table("tint", {"tint_colours": {"half": [128, 128, 128], "none": None},
                            "dilute_tint_colours": {"dilute": [60, 20, 20]},
                            "remove_tone_tint_colours": {"cold": [10, 0, 50]}})
        self.table("white_patches_tint", {"tint_colours": {"cream": [250, 240, 200]}})
        self.table("white_patches_combos", {"BOTH": ["BIB", "SOCK"]})
        self.table("collar_sprite_data", {"spritesheet": "acc_collars", "style_data": [{"BOW": ["rose", "blue"]}]})
        self.image("palettes/acc_collarsBOW_palette", 2, [WHITE, AMBER, ROSE, AMBER, AMBER, BLUE])
        for name, cell in {"lineart": dot(INK, 3), "heterochromiamask": dot(WHITE, 1), "acc_collars": dot(WHITE, 0),
                           "shader_mask": [(0, 0, 0, 255)] + [WHITE] * 3, "shader_lighting": dot(AMBER, 1)}.items():
            self.image(name, 2, cell * 2)
        self.sheet("pelt_parts_masks", BASE=[WHITE] * 4)
        self.sheet("patches_tortie", LEFT=[WHITE, CLEAR] * 2, TOP=[WHITE, WHITE, CLEAR, CLEAR])
        self.sheet("patches_white_high", BIB=dot(WHITE, 0))
        self.sheet("patches_white_little", SOCK=dot(WHITE, 2), BIB=dot(WHITE, 1))
        self.sheet("patches_points", EAR=dot(WHITE, 1))
        self.sheet("patches_vitiligo", SPOT=dot(WHITE, 2))
        self.sheet("eyes", AMBER=[AMBER, AMBER, CLEAR, CLEAR], BLUE=[BLUE, BLUE, CLEAR, CLEAR])
        self.sheet("skin", PINK=dot(ROSE, 3))
        self.sheet("scars", CUT=[CLEAR, CLEAR, ROSE, ROSE])
        self.sheet("scars_missing_part", NOEAR=[CLEAR] + [WHITE] * 3)
        self.sheet("acc_plants", {"LEAF": "head", "BERRY": "head", "VINE": "tail"},
                   LEAF=dot(LEAF, 0), BERRY=dot(BLUE, 0), VINE=dot(AMBER, 0))

    def table(self, name, value):
        self.project.write(f"game/dicts/{name}.json", json.dumps(value, indent=1))

    def patched(self, marking):
        self.table("pelt_recipes/Patched", {"name": "Patched", "layer_order": ["1", ["2", "3"]], "layers": {
            "1": {"pelt_name": "{tortie_base}", "palette": "{colour}"},
            "2": {"pelt_name": "{tortie_pattern}", "palette": "{tortie_colour}"},
            "3": {"group_name": marking, "spritesheet": "patches_tortie", "blend_mode": "mask"}}})

    def image(self, name, width, pixels):
        self.project.write(f"game/{name}.png", b"")
        image = Image.new("RGBA", (width, len(pixels) // width))
        image.putdata(pixels)
        image.save(self.project.root / f"game/{name}.png")

    def sheet(self, name, row=None, **groups):
        self.table(f"{name}_data", {"spritesheet": name, "sprite_list": [row or list(groups)]})
        self.image(name, 2 * len(groups), [p for y in (0, 2, 0, 2) for cell in groups.values() for p in cell[y:y + 2]])

    def list(self, *cats, draw="cat"):
        """Cat number N, from 0, has the id "cN" and stands on line N + 2."""
        lines = ",\n".join(json.dumps({"id": f"c{n}"} | cat) for n, cat in enumerate(cats))
        self.project.write("cats.json", f"[\n{lines}\n]")
        self.project.rule("cats", "pelts", source="game", cats="cats.json", draw=draw)

    def errors(self):
        return [(d["file"], d["line"], d["message"]) for d in self.project.report("bake", status=1)["diagnostics"]]

    def remade(self):
        return self.project.report("bake")["atlases"]["cats"]["invalidated"]

    def render(self, *arguments):
        captions = self.project.report("render", "cats", *arguments, "-o", "cat.png")["captions"]
        with Image.open(self.project.root / "cat.png") as image:
            return image.convert("RGBA"), captions


@pytest.fixture
def game(empty):
    return Game(empty)


@pytest.mark.parametrize("fields, pixels", [
    ({"tint": "none", "skin": None, "scars": [], "points": ""}, [GINGER, GINGER, GINGER, INK]),
    (TORTIE, [BLACK, GINGER, BLACK, INK]),
    ({"tint": "half"}, [(100, 50, 20, 255)] * 3 + [INK]),
    ({"tint": "dilute"}, [(255, 120, 60, 255)] * 3 + [INK]),
    ({"tint": "cold"}, [(190, 100, 0, 255)] * 3 + [INK]),
    ({"white_patches": "BOTH"}, [WHITE, GINGER, WHITE, INK]),
    ({"white_patches": "BIB", "points": "EAR", "vitiligo": "SPOT", "white_patches_tint": "cream"},
     [(250, 240, 200, 255)] * 2 + [WHITE, INK]),
    ({"eye_colour": "AMBER", "eye_colour2": "BLUE", "skin": "PINK"}, [AMBER, BLUE, GINGER, ROSE]),
    ({"scars": ["NOEAR", "CUT"]}, [CLEAR, GINGER, ROSE, INK]),
    ({"shaders": True}, [(0, 0, 0, 255), AMBER, GINGER, INK]),
    ({"accessory": ["BERRY", "LEAF", "VINE", "BOW_rose"]}, [LEAF, GINGER, GINGER, INK]),
    ({"accessory": "BOW_rose", "reverse": True}, [GINGER, ROSE, INK, GINGER]),
    # White becomes amber in the first column, and that becomes blue in the second.
    ({"accessory": ["BOW_blue"]}, [BLUE, GINGER, GINGER, INK]),
])
def test_each_field_is_drawn_in_its_turn(game, fields, pixels):
    game.list(CAT | fields)
    game.project.run("bake", "--strict")
    assert game.project.pixels("cats", "c0") == pixels
    assert list(game.render("--cat", json.dumps(CAT | fields))[0].getdata()) == pixels


def test_a_pelt_alone_ignores_the_other_fields(game):
    game.list(TORTIE | {"id": 7, "eye_colour": "NO SUCH"}, draw="pelt")
    game.project.run("bake", "--strict")
    assert game.project.pixels("cats", "7") == [BLACK, GINGER] * 2


def test_the_matrix_can_be_whole_cats(game):
    game.project.rule("cats", "pelts", source="game", draw="cat")
    game.project.run("bake", "--strict")
    assert game.project.pixels("cats", "Single/BLACK/sit") == [BLACK, BLACK, BLACK, INK]


def test_a_combo_may_stand_under_its_sheet(game):
    game.table("white_patches_combos", {"little": {"BOTH": ["highBIB", "littleSOCK"]}})
    game.list(CAT | {"white_patches": "BOTH"})
    game.project.run("bake", "--strict")
    assert game.project.pixels("cats", "c0") == [WHITE, GINGER, WHITE, INK]


def test_a_sprites_folder_from_before_the_recipes_is_named_as_such(game):
    shutil.rmtree(game.project.root / "game/dicts")
    game.list(CAT)
    assert "before the pelt recipes" in game.errors()[0][2]


@pytest.mark.parametrize("fields, words", [
    ({"id": "c0"}, "also used at line 2"), ({"id": None}, 'no "id"'), ({"pose": None}, 'no "pose"'),
    ({"tortie_base": None}, 'no "tortie_base"'), ({"tortie_base": "Tortie"}, "Patched"),
    ({"shaders": "yes"}, "shaders"), ({"tortie_marking": 3}, "tortie_marking"),
    *[({key: "OOPS"}, "OOPS") for key in [*TORTIE, "tint", "white_patches", "white_patches_tint", "points", "vitiligo",
                                          "eye_colour", "eye_colour2", "skin", "scars", "accessory"]],
])
def test_a_mistake_is_reported_once_at_its_cat(game, fields, words):
    game.list(TORTIE, TORTIE | fields, TORTIE)
    [(file, line, message)] = game.errors()
    assert (file, line) == ("cats.json", 3) and words in message


def test_a_fault_of_many_cats_is_one_error(game):
    game.list(CAT, *[TORTIE | {"tortie_marking": "GONE"}] * 40)
    [(_, line, message)] = game.errors()
    assert line == 3 and "39 later places" in message


def test_a_mistyped_field_in_a_recipe_is_the_recipes_mistake(game):
    game.patched("{tortie_markng}")
    game.list(TORTIE, TORTIE | {"pose": "lie"})
    [(file, _, message)] = game.errors()
    assert file.endswith("Patched.json") and "tortie_markng" in message


def test_a_recipe_reads_any_field_and_a_mistyped_one_is_a_warning(game):
    game.patched("{skins}")
    game.list(TORTIE | {"skins": "TOP", "eye_color": "BLUE", "backstory": "loner"})
    [warning] = game.project.report("bake")["diagnostics"]
    assert "eye_color" in warning["message"]
    assert game.project.pixels("cats", "c0") == [BLACK, BLACK, GINGER, INK]


def test_an_edit_remakes_only_the_cats_that_read_it(game):
    game.list(CAT, TORTIE, TORTIE | {"tortie_marking": "TOP"}, CAT | {"accessory": ["BOW_rose"]},
              CAT | {"accessory": ["BOW_blue"]})
    assert game.remade() == 5
    game.table("pelt_color_palettes", {"GINGER": {"base": "#c86428"}, "BLACK": {"base": "#000000"}})
    assert game.remade() == 2
    game.sheet("patches_tortie", LEFT=[WHITE, CLEAR] * 2, TOP=dot(WHITE, 0))
    assert game.remade() == 1
    game.image("palettes/acc_collarsBOW_palette", 2, [WHITE, AMBER, LEAF, AMBER, AMBER, BLUE])
    assert game.remade() == 1


def test_steps_end_in_the_cat_and_name_each_layer(game):
    game.list(TORTIE | {"reverse": True})
    image, captions = game.render("c0", "--steps")
    steps = [caption for caption in captions if caption.lstrip()[0].isdigit()]
    names = ["BASE", "pelt Single in GINGER", "#1e1e28", "pelt Single in BLACK", "LEFT", "3 to 5", "lineart", "reverse"]
    assert all(name in step for name, step in zip(names, steps, strict=True))
    assert list(image.crop((14, 2, 16, 4)).getdata()) == [GINGER, BLACK, INK, BLACK]


def test_steps_name_the_exception_that_won(game):
    game.project.rule("cats", "pelts", source="game")
    lines = (game.project.root / "game/dicts/pelt_recipes/Plain.json").read_text().splitlines()
    line = lines.index(' "exceptions": [') + 2
    captions = game.render("Single/BLACK/lie", "--steps")[1]
    assert f"the exception at game/dicts/pelt_recipes/Plain.json:{line}:" in captions[0] and "50%" in captions[1]
    assert "no exception" in game.render("--cat", json.dumps(CAT), "--steps")[1][0]


def test_a_list_may_hold_more_values_than_other_files(game):
    game.list(CAT | {"memories": [0] * 2_000_000})
    assert game.remade() == 1
    game.list(CAT | {"memories": [0] * 4_000_000})
    assert "4,000,000 values" in game.project.run("bake", status=1).stderr

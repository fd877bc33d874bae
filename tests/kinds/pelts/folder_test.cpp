// The matrix, the sheets, and how much an edit remakes.
#include "kinds/pelts/cattery.hpp"
#include "support/catch.hpp"

namespace spritebake {
namespace {

using Names = std::set<std::string>;

void add_plain_and_tabby(Cattery& cats) {
  cats.recipe("Plain", R"(["1"])", R"({"1": {"group_name": "FULL", "color": "base"}})");
  cats.recipe("Tabby", R"(["1", "2"])",
              R"({"1": {"pelt_name": "Plain"}, "2": {"group_name": "HALF", "color": "stripe"}})");
}

TEST_CASE("pelts: the matrix has every pelt, palette and pose unless the rule narrows it") {
  Cattery cats;
  add_plain_and_tabby(cats);
  CHECK(cats.names().size() == 8);
  cats.rule(R"("pelts": ["Tabby", "Tabby"], "colors": "GREY", "poses": [])");
  CHECK(cats.names() == Names{"Tabby/GREY/adult", "Tabby/GREY/kit"});
}

TEST_CASE("pelts: a pelt that draws with another field is left out, and so are its mistakes") {
  Cattery cats;
  cats.recipe("Tortie", R"(["ghost", "1"])", R"({"1": {"pelt_name": "{tortie_base}"}})");
  cats.recipe("Calico", R"(["1"])", R"({"1": {"group_name": "FULL"}, "2": {"pelt_name": "Tortie"}})",
              R"([{"colors": "GREY", "layer_order": ["2"]}])");
  cats.recipe("Plain", R"(["1"])", R"({"1": {"group_name": "FULL"}, "unused": {"group_name": "{skin}"}})");
  cats.rule(R"("colors": "GINGER", "poses": "kit")");
  CHECK(cats.names() == Names{"Plain/GINGER/kit"});
  cats.rule(R"("pelts": ["Calico"])");
  CHECK_THAT(cats.only_error(), mentions("rules/cats.json:1:") && mentions("tortie_base"));
}

TEST_CASE("pelts: groups and poses are found in any layout") {
  Cattery cats;
  cats.dict("pose_sprite_data.json", R"({"sheet_layout": [2, 2], "poses": ["", "kit", "", "adult"]})");
  cats.dict("more_data.json", R"({"spritesheet": ["never_drawn", "more"], "sprite_list": [["A"], {"C": 0, "B": 0}]})");
  Image sheet({4, 4});
  sheet.at(3, 2) = ginger;
  sheet.at(3, 3) = grey;
  cats.sheet("more", sheet);
  cats.recipe("Tabby", R"(["1"])", R"({"1": {"group_name": "B", "spritesheet": "more"}})");
  CHECK(cats.names().size() == 4);
  CHECK(cats.pixel("Tabby/GREY/kit") == ginger);
  CHECK(cats.pixel("Tabby/GREY/adult") == grey);
}

TEST_CASE("pelts: a cell off the sheet is blank, with one warning") {
  Cattery cats;
  cats.dict("z_data.json", R"({"spritesheet": "pelt_parts_masks", "sprite_list": [[], ["BELOW"]]})");
  cats.recipe("Tabby", R"(["1"])", R"({"1": {"group_name": "BELOW"}})");
  const AtlasReport report = cats.bake();
  REQUIRE(report.diagnostics.size() == 1);
  CHECK_THAT(to_string(report.diagnostics[0]), mentions("z_data.json:1:58: warning:"));
  CHECK(cats.pixel("Tabby/GREY/kit") == clear_pixel);
}

TEST_CASE("pelts: a combo stands for its parts") {
  const std::string sheet = GENERATE("patches_tortie", "patches_white_mid");
  const std::string file = sheet == "patches_tortie" ? "tortie_patches_combos.json" : "white_patches_combos.json";
  Cattery cats;
  cats.dict("patch_data.json", fmt::format(R"({{"spritesheet": "{}", "sprite_list": [["ONE"]]}})", sheet));
  cats.sheet(sheet, Image({2, 1}, {255, 255, 255, 128}));
  cats.recipe("Tabby", R"(["1"])", fmt::format(R"({{"1": {{"group_name": "TWICE", "spritesheet": "{}"}}}})", sheet));
  cats.dict(file, R"({"TWICE": ["ONE", "ONCE"], "ONCE": ["ONE"], "UNUSED": ["NOTHING"]})");
  CHECK(cats.pixel("Tabby/GREY/kit") == Rgba{255, 255, 255, 192});
  cats.dict(file, R"({"TWICE": ["ONE", "ONCE"], "ONCE": ["TWICE"]})");
  CHECK_THAT(cats.only_error(), mentions("ONCE -> TWICE -> ONCE"));
}

TEST_CASE("pelts: files are read as modders save them") {
  Cattery cats;
  add_plain_and_tabby(cats);
  cats.dict("pelt_recipes/notes.txt", "to do: stripes");
  cats.dict("pelt_recipes/Plain.json.bak", "{");
  cats.dict("pelt_recipes/Plain.json",
            "\xEF\xBB\xBF// mine\r\n"
            R"({"name": "PlainRecipe", "author": "me", "layer_order": ["1",],
                "layers": {"1": {"group_name": "FULL", "color": "stripe", "color": "base", "note": 1}}})");
  CHECK(cats.pixel("Plain/GINGER/kit") == ginger);
}

TEST_CASE("pelts: an edit remakes only the sprites that read it") {
  Cattery cats;
  add_plain_and_tabby(cats);
  REQUIRE(cats.bake().counters.invalidated == 8);

  SECTION("one colour") {
    cats.dict("pelt_color_palettes.json", R"({"GINGER": {"base": "#C86432", "stripe": "#010203"},
                                              "GREY": {"base": "#808080", "stripe": "#404040"}})");
    CHECK(cats.bake().counters.invalidated == 2);
  }
  SECTION("one cell") {
    Image masks = Cattery::masks();
    masks.at(3, 0).a = 77;
    cats.sheet("pelt_parts_masks", masks);
    CHECK(cats.bake().counters.invalidated == 2);
  }
  SECTION("a layer's name") {
    cats.recipe("Plain", R"(["coat"])", R"({"coat": {"group_name": "FULL", "color": "base"}})");
    CHECK(cats.bake().counters.invalidated == 0);
  }
}

}  // namespace
}  // namespace spritebake

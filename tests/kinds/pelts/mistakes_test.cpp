// One mistake is one error, at its place, and only what is drawn can be wrong.
#include "kinds/pelts/cattery.hpp"
#include "support/catch.hpp"

namespace spritebake {
namespace {

/// The one error of a recipe that also has an exception, which inherits the mistake.
std::string recipe_error(std::string_view order, std::string_view layer) {
  Cattery cats;
  cats.recipe("Tabby", order, fmt::format(R"({{"coat": {}}})", layer),
              R"([{"poses": "kit", "layers": {"coat": {"note": 1}, "extra": {}}}])");
  return cats.only_error();
}

std::string layer_error(std::string_view layer) { return recipe_error(R"(["coat"])", layer); }

void nest(Cattery& cats, std::string_view outer, std::string_view inner) {
  cats.recipe(outer, R"(["1"])", fmt::format(R"({{"1": {{"pelt_name": "{}", "palette": "{{colour}}"}}}})", inner));
}

TEST_CASE("pelts: an unknown name is an error at its place, with the nearest known one") {
  CHECK(layer_error(R"({"group_name": "FULL", "color": "strip"})") ==
        "art_src/cats/dicts/pelt_recipes/Tabby.json:3:52: error: palettes GINGER, GREY have no colour \"strip\"\n"
        "  note: did you mean \"stripe\"?");
  CHECK_THAT(layer_error(R"({"group_name": "FUL"})"), mentions(":3:35:") && mentions(R"(mean "FULL")"));
  CHECK_THAT(layer_error(R"({"pelt_name": "Taby"})"), mentions(":3:34:") && mentions(R"(mean "Tabby")"));
  CHECK_THAT(layer_error(R"({"pelt_name": "Tabby", "palette": "GRAY"})"), mentions(R"(mean "GREY")"));
  CHECK_THAT(layer_error(R"({"group_name": "FULL", "spritesheet": "masks"})"), mentions(R"(sheet "masks")"));
  CHECK_THAT(recipe_error(R"(["ghost"])", "{}"), mentions(":2:17:") && mentions(R"(unknown layer "ghost")"));
}

TEST_CASE("pelts: a malformed layer or list is one error") {
  const std::string_view full = R"({"group_name": "FULL"})";
  CHECK_THAT(layer_error("{}"), mentions("nothing to draw"));
  CHECK_THAT(layer_error("3"), mentions("must be an object"));
  CHECK_THAT(layer_error(R"({"group_name": "FULL", "opacity": "50"})"), mentions("must be a number"));
  CHECK_THAT(recipe_error(R"("coat")", full), mentions("must be a list"));
  CHECK_THAT(recipe_error("[1]", full), mentions("in quotes"));
  CHECK_THAT(recipe_error(R"([["coat", "+opacity:half"]])", full), mentions(":2:36:") && mentions("whole number"));
  CHECK_THAT(recipe_error(R"([["+opacity:50", "coat"]])", full), mentions("must be the last"));
}

TEST_CASE("pelts: a palette's mistakes count only where they are drawn") {
  Cattery cats;
  cats.recipe("Tabby", R"(["1"])", R"({"1": {"group_name": "FULL", "color": "base"}})");
  cats.dict("pelt_color_palettes.json", R"({"BAD": {"base": "red"}, "BARE": {}, "OK": {"base": "#808080", "x": 1}})");
  cats.rule(R"("colors": "BAD")");
  CHECK_THAT(cats.only_error(), mentions("pelt_color_palettes.json:1:18:"));
  cats.rule(R"("colors": "BARE")");
  CHECK_THAT(cats.only_error(), mentions(R"(palette BARE has no colour "base")"));
  cats.rule(R"("colors": "OK")");
  CHECK(cats.bake().diagnostics.empty());
}

TEST_CASE("pelts: an exception that never wins may be wrong") {
  Cattery cats;
  cats.recipe("Tabby", R"(["1"])", R"({"1": {"group_name": "FULL"}, "unused": 3})",
              R"([{"poses": "kit", "layer_order": ["ghost"]}, {"poses": "kit"}, {"colors": "GONE", "layers": 3}])");
  CHECK(cats.bake().diagnostics.empty());
}

TEST_CASE("pelts: one run reports every mistake, and none that merely follows from another") {
  Cattery cats;
  cats.recipe("Tabby", R"(["1", "ghost"])", R"({"1": {"group_name": "NONE", "color": "none"}})");
  cats.recipe("Broken", "[", "");
  nest(cats, "Outer", "Broken");
  cats.rule(R"("poses": ["kit", "elder"])");
  CHECK(cats.bake().diagnostics.size() == 5);
}

TEST_CASE("pelts: faults of the folder name their files") {
  Cattery cats;
  cats.recipe("Tabby", R"(["1"])", R"({"1": {"group_name": "FULL"}})");
  SECTION("two recipes with one name") {
    cats.dict("pelt_recipes/Copy.json", R"({"name": "TabbyRecipe", "layer_order": []})");
    CHECK_THAT(cats.only_error(), mentions("Copy.json") && mentions("Tabby.json"));
  }
  SECTION("an unknown recipe") {
    cats.dict("pelt_to_recipe.json", R"({"Tabby": "TabyRecipe"})");
    CHECK_THAT(cats.only_error(), mentions("pelt_to_recipe.json:1:11:") && mentions(R"(mean "TabbyRecipe")"));
  }
  SECTION("an unreadable list of groups") {
    cats.dict("masks_data.json", "{");
    CHECK_THAT(cats.only_error(), mentions("masks_data.json"));
  }
  SECTION("a missing sheet") {
    cats.dict("more_data.json", R"({"spritesheet": "more", "sprite_list": [["A"]]})");
    cats.recipe("Tabby", R"(["1"])", R"({"1": {"group_name": "A", "spritesheet": "more"}})");
    CHECK_THAT(cats.only_error(), mentions("more_data.json:1:17:") && mentions("more.png"));
  }
  SECTION("more columns than pixels") {
    cats.dict("pose_sprite_data.json", R"({"sheet_layout": [3, 9], "poses": ["kit"]})");
    CHECK_THAT(cats.only_error(), mentions("too narrow"));
  }
}

TEST_CASE("pelts: a cycle is one error that shows the chain, wherever it is entered") {
  Cattery cats;
  nest(cats, "Agouti", "Tabby");
  nest(cats, "Tabby", "Smoke");
  nest(cats, "Smoke", "Tabby");
  CHECK_THAT(cats.only_error(), mentions("SmokeRecipe -> TabbyRecipe -> SmokeRecipe"));
}

TEST_CASE("pelts: lists and recipes nest 256 deep and no deeper") {
  // Pelts are built in the order of their names, so this goes both from the inside out and from the outside in.
  const int direction = GENERATE(1, -1);
  const auto name = [&](int level) { return fmt::format("P{}", 500 + direction * level); };
  Cattery cats;
  cats.recipe(name(2), R"([["1"]])", R"({"1": {"group_name": "FULL"}})");
  for (int level = 3; level <= 256; ++level) nest(cats, name(level), name(level - 1));
  CHECK(cats.pixel(name(256) + "/GREY/kit") == white_pixel);
  nest(cats, name(257), name(256));
  CHECK_THAT(cats.only_error(), mentions("limit of 256"));
}

}  // namespace
}  // namespace spritebake

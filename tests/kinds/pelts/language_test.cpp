// What recipes draw. The expected pixels were worked out from the formulas in image/blend.hpp.
#include "kinds/pelts/cattery.hpp"
#include "support/catch.hpp"

namespace spritebake {
namespace {

/// What "Tabby" looks like as a ginger adult.
Rgba drawn(std::string_view order, std::string_view layers) {
  Cattery cats;
  cats.recipe("Tabby", order, layers);
  cats.recipe("Plain", R"(["1"])", R"({"1": {"group_name": "FULL", "color": "base"}})");
  return cats.pixel("Tabby/GINGER/adult");
}

/// The layer "top" over a ginger coat.
Rgba over_ginger(std::string_view top, std::string_view order = R"(["coat", "top"])") {
  return drawn(order, fmt::format(R"({{"coat": {{"group_name": "FULL", "color": "base"}}, "top": {}}})", top));
}

TEST_CASE("pelts: layers blend as in pygame") {
  CHECK(over_ginger(R"({"group_name": "FULL", "color": "stripe"})") == ginger_stripe);
  CHECK(over_ginger(R"({"group_name": "HALF"})") == Rgba{228, 178, 153, 255});
  CHECK(over_ginger(R"({"group_name": "FULL", "opacity": 50})") == Rgba{228, 177, 152, 255});
  CHECK(over_ginger(R"({"group_name": "FULL", "opacity": 900})") == white_pixel);
  CHECK(over_ginger(R"({"group_name": "HALF", "blend_mode": "mask"})") == Rgba{200, 100, 50, 128});
}

TEST_CASE("pelts: multiply reads the colour under alpha 0") {
  CHECK(over_ginger(R"({"group_name": "HIDDEN", "blend_mode": "multiply"})") == Rgba{100, 50, 25, 255});
}

TEST_CASE("pelts: where the game and its manual differ, the game wins") {
  CHECK(over_ginger(R"({"group_name": "HALF", "blend_mode": "mask", "opacity": 10})") == Rgba{200, 100, 50, 128});
  CHECK(over_ginger(R"({"group_name": "FULL", "blend_mode": "mulitply"})") == white_pixel);
  CHECK(over_ginger(R"({"group_name": "FULL", "blendmode": "mask"})") == white_pixel);
  CHECK(over_ginger(R"({"group_name": "FULL", "groupname": "HALF"})") == white_pixel);
  CHECK(over_ginger(R"({"groupname": "FULL"})") == white_pixel);
  CHECK(over_ginger(R"({"pelt_name": "Plain", "palette": "GREY", "blend_mode": "mask", "color": "no"})") == grey);
  CHECK(over_ginger(R"({"pelt_name": "Plain", "palette": "GREY", "blendmode": "mask"})") == Rgba{100, 50, 25, 255});
}

TEST_CASE("pelts: an inner list is drawn on a clear cell and blended as one") {
  CHECK(over_ginger(R"({"group_name": "HALF", "blend_mode": "mask"})", R"(["coat", ["top"]])") == ginger);
  CHECK(over_ginger(R"({"group_name": "HALF"})", R"(["coat", ["top", "+blend_mode:mask"]])") ==
        Rgba{200, 100, 50, 128});
  CHECK(over_ginger(R"({"group_name": "FULL"})", R"(["coat", ["top", "+x,opacity:50"]])") == Rgba{228, 177, 152, 255});
  CHECK(over_ginger("{}", R"(["coat", "+opacity:none"])") == ginger);
}

TEST_CASE("pelts: a nested pelt keeps the palette unless it names one") {
  CHECK(drawn(R"(["1"])", R"({"1": {"pelt_name": "plain"}})") == ginger);
  CHECK(drawn(R"(["1"])", R"({"1": {"pelt_name": "Plain", "palette": "GREY"}})") == grey);
}

TEST_CASE("pelts: {colour} is the cat's colour, even in a pelt nested in another palette") {
  Cattery cats;
  cats.recipe("Plain", R"(["1"])", R"({"1": {"group_name": "FULL", "color": "base"}})");
  cats.recipe("Inner", R"(["1"])", R"({"1": {"pelt_name": "Plain", "palette": "{colour}"}})");
  cats.recipe("Outer", R"(["1"])", R"({"1": {"pelt_name": "Inner", "palette": "GREY"}})");
  CHECK(cats.pixel("Outer/GINGER/adult") == ginger);
  CHECK(cats.pixel("Outer/GREY/adult") == grey);
}

/// The opacity that one layer has as a ginger adult, under exceptions that have these conditions and set 20, 40, ...
int winning_opacity(std::initializer_list<std::string_view> conditions) {
  std::vector<std::string> exceptions;
  for (const std::string_view condition : conditions) {
    exceptions.push_back(
        fmt::format(R"({{"layers": {{"1": {{"opacity": {}}}}}, {}}})", 20 * (exceptions.size() + 1), condition));
  }
  Cattery cats;
  cats.recipe("Tabby", R"(["1"])", R"({"1": {"group_name": "FULL"}})", "[" + join(exceptions, ",") + "]");
  return cats.pixel("Tabby/GINGER/adult").a * 100 / 255;
}

TEST_CASE("pelts: the first exception with two conditions wins, or the last with one, or the last with none") {
  const std::string_view both = R"("colors": "GINGER", "poses": ["kit", "adult"])";
  const std::string_view none = R"("colors": [], "poses": "")";
  CHECK(winning_opacity({R"("poses": "adult")", both, both}) == 40);
  CHECK(winning_opacity({R"("poses": "adult")", R"("colors": ["GINGER"])", none}) == 40);
  CHECK(winning_opacity({none, none, R"("colors": "GINGER", "poses": "kit")"}) == 40);
  CHECK(winning_opacity({R"("colors": "GREY")"}) == 100);
}

TEST_CASE("pelts: a recipe may nest itself in a palette whose exception ends the descent") {
  Cattery cats;
  cats.recipe("Tabby", R"(["self"])", R"({"self": {"pelt_name": "Tabby", "palette": "GREY"}})",
              R"([{"colors": "GREY", "layer_order": ["1"], "layers": {"1": {"groupname": "FULL", "color": "base"}}}])");
  CHECK(cats.pixel("Tabby/GINGER/adult") == grey);
}

TEST_CASE("pelts: recipes that each name the next twice do not double the work") {
  Cattery cats;
  cats.recipe("P0", R"(["1"])", R"({"1": {"group_name": "FULL", "color": "base"}})");
  for (int i = 1; i <= 60; ++i) {
    cats.recipe(fmt::format("P{}", i), R"(["1", "1"])",
                fmt::format(R"({{"1": {{"pelt_name": "P{}", "palette": "{{colour}}"}}}})", i - 1));
  }
  CHECK(cats.pixel("P60/GINGER/adult") == ginger);
}

}  // namespace
}  // namespace spritebake

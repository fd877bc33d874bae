#include "kinds/pelts/cattery.hpp"

#include "support/catch.hpp"

namespace spritebake {

Cattery::Cattery() {
  project_.rule("cats", R"({"kind": "pelts", "source": "art_src/cats"})");
  dict("pose_sprite_data.json", R"({"sheet_layout": [2, 1], "poses": ["kit", "adult"]})");
  dict("masks_data.json", R"({"spritesheet": "pelt_parts_masks", "sprite_list": [["FULL", "HALF", "HIDDEN"]]})");
  dict("pelt_color_palettes.json", R"({"GINGER": {"base": "#C86432", "stripe": "#64280a"},
                                       "GREY": {"base": "#808080", "stripe": "#404040"}})");
  sheet("lineart", Image({2, 1}));
  sheet("pelt_parts_masks", masks());
}

Image Cattery::masks() {
  Image image({6, 1}, white_pixel);
  image.at(2, 0) = image.at(3, 0) = {255, 255, 255, 128};
  image.at(4, 0) = image.at(5, 0) = {127, 127, 127, 0};
  return image;
}

void Cattery::rule(std::string_view keys) {
  project_.rule("cats", fmt::format(R"({{"kind": "pelts", "source": "art_src/cats", {}}})", keys));
}

void Cattery::dict(std::string_view file, std::string text) {
  project_.write(fmt::format("art_src/cats/dicts/{}", file), std::move(text));
}

void Cattery::sheet(std::string_view name, const Image& image) {
  project_.write(fmt::format("art_src/cats/{}.png", name), image);
}

void Cattery::recipe(std::string_view pelt, std::string_view order, std::string_view layers,
                     std::string_view exceptions) {
  dict(fmt::format("pelt_recipes/{}.json", pelt),
       fmt::format("{{\"name\": \"{}Recipe\",\n\"layer_order\": {},\n\"layers\": {},\n\"exceptions\": {}}}", pelt,
                   order, layers, exceptions));
  pelts_.emplace(pelt);
  std::string table;
  for (const std::string& name : pelts_) table += fmt::format(R"("{0}": "{0}Recipe",)", name);
  dict("pelt_to_recipe.json", "{" + table + "}");
}

std::set<std::string> Cattery::names() {
  project_.bake_ok("cats");
  return project_.sprite_names("cats");
}

Rgba Cattery::pixel(const std::string& sprite) {
  project_.bake_ok("cats");
  return project_.sprite("cats", sprite).at(0, 0);
}

std::string Cattery::only_error() {
  const AtlasReport report = bake();
  INFO(said(report));
  REQUIRE(report.failed);
  REQUIRE(report.diagnostics.size() == 1);
  return to_string(report.diagnostics.front());
}

}  // namespace spritebake

#include <algorithm>
#include "runtime/spritebake_look.hpp"
#include "sources/rule.hpp"
#include "support/catch.hpp"
#include "support/test_project.hpp"

namespace spritebake {
namespace {

runtime::Color color_of(const Json& value) {
  const Rgba color = read_color(value);
  return {color.r, color.g, color.b};
}

/// What a game does with a look of the manifest.
Image composed(TestProject& project, const Json& section, const Json& given, std::string_view move = "") {
  Size size;
  const auto load = [&]<class Sheet>(Sheet& sheet, const std::string& name) {
    const Image image = project.read_image(fmt::format("out/town/{}/{}{}.png", given.at("body").string(), move, name));
    size = image.size();
    sheet = Sheet(&image.pixels().front().r, image.pixels().size());
  };
  runtime::Body body;
  load(body.skin, "skin_shade");
  load(body.tee, "top_tee_shade");
  load(body.shorts, "bottom_shorts_shade");
  load(body.fixed, "body");
  const Json& wear = given.at("wear");
  runtime::Look look{&body, color_of(given.at("skin")), color_of(wear.at("top_tee")),
                     color_of(wear.at("bottom_shorts"))};
  std::map<std::string, runtime::Item> items;
  for (const Json& worn : wear.members()) {
    const Json* entry = section.at("items").find(worn.key());
    if (entry == nullptr) continue;
    runtime::Item& item = items[worn.key()];
    load(item.shades, worn.key() + "_shade");
    load(item.fixed, worn.key());
    item.z = entry->at("z").integer(0, 100);
    if (const Json* hidden = entry->find("hide")) {
      const std::span<const Json> slots = section.at("slots").items();
      for (const Json& slot : hidden->items())
        item.hides.push_back(static_cast<int>(std::ranges::find(slots, slot.string(), &Json::string) - slots.begin()));
    }
    look.wear.push_back({&item, worn.is_string() ? color_of(worn) : runtime::Color()});
  }
  Image image(size);
  runtime::compose(look, &image.pixels().front().r);
  return image;
}

TEST_CASE("the runtime header draws random looks as the baker does") {
  TestProject project;
  project.copy_from_checkout("art_src/characters");
  project.rule("town", R"({"kind": "characters", "source": "art_src/characters", "crowd": {"count": 16, "seed": 7},
                           "slots": ["bottom", "shoes", "hair", "top", "hat"]})");
  project.bake_ok("town");
  const JsonFile manifest("manifest", project.read("out/town/manifest.json"));
  const Json& section = manifest.root().at("characters");
  REQUIRE(section.at("looks").members().size() == 16);

  for (const Json& look : section.at("looks").members()) {
    const Image sheet = composed(project, section, look);
    const int cell = sheet.height() / 3;
    for (int frame = 0; frame < 15; ++frame) {
      const std::string& direction = section.at("directions").items()[static_cast<size_t>(frame / 5)].string();
      const std::string name = fmt::format("{}/{}/{}", look.key(), direction, frame % 5);
      INFO(name);
      const Rect area{frame % 5 * cell, frame / 5 * cell, cell, cell};
      CHECK(project.sprite("town", name) == crop(sheet, area));
    }
  }
}

TEST_CASE("the runtime header draws a move, with an item that has its own colours and hides another") {
  TestProject project;
  project.copy_from_checkout("art_src/heroes");
  project.rule("town", R"({"kind": "characters", "source": "art_src/heroes", "moves": ["walk", "jump"],
    "items": {"hat_plumed": {"colors": "own", "hide": ["hair"]}},
    "looks": {"a": {"body": "scout", "wear": {"hair_long": "#c8502c", "hat_plumed": true}}}})");
  project.bake_ok("town");
  const JsonFile manifest("manifest", project.read("out/town/manifest.json"));
  const Json& section = manifest.root().at("characters");
  const Image sheet = composed(project, section, section.at("looks").at("a"), "jump/");
  for (int frame = 0; frame < 5; ++frame)
    CHECK(project.sprite("town", fmt::format("a/jump/east/{}", frame)) == crop(sheet, {frame * 64, 64, 64, 64}));
}

}  // namespace
}  // namespace spritebake

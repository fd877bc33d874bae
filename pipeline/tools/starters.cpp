#include "start/starters.hpp"

#include "base/embedded.hpp"
#include "base/error.hpp"
#include "image/png_writer.hpp"

namespace spritebake {

// From art_src/ and schemas/; pipeline/CMakeLists.txt lists the files.
std::span<const EmbeddedFile> embedded_starter_art();
std::span<const EmbeddedFile> embedded_schemas();

namespace {

/// A ball, so that the first bake has something to show.
Image starter_sprite() {
  constexpr int side = 16;
  Image image({side, side});
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const auto within = [&](int cx, int cy, int diameter) {
        return (2 * x - cx) * (2 * x - cx) + (2 * y - cy) * (2 * y - cy) <= diameter * diameter;
      };
      if (within(15, 15, 14)) image.at(x, y) = {64, 24, 48, 255};
      if (within(15, 15, 12)) image.at(x, y) = within(12, 12, 11) ? Rgba{220, 64, 72, 255} : Rgba{160, 40, 72, 255};
      if (within(10, 10, 3)) image.at(x, y) = {255, 220, 200, 255};
    }
  }
  return image;
}

std::vector<StarterFile> files_under(std::span<const EmbeddedFile> all, std::string_view prefix) {
  std::vector<StarterFile> files;
  for (const EmbeddedFile& file : all) {
    const std::string_view name = file.name;
    if (!name.starts_with(prefix)) continue;
    StarterFile& added = files.emplace_back();
    added.name = name.substr(prefix.size());
    added.bytes = file.bytes;
  }
  return files;
}

constexpr const char* starter_palettes = R"({
    "lime": {"body": "#9be564"},
    "berry": {"body": "#ff8fb1"},
    "tide": {"body": "#74c8ff"}
  })";

constexpr const char* starter_stack = R"({
    "blob/{palette}": [{"image": "blob.png", "tint": "{palette}.body"}, "blob_lines.png"]
  })";

constexpr const char* starter_looks = R"({
    "hero": {"body": "scout", "skin": "#f1c27d", "wear": {"top_sweater": "#e0b050", "hat_cap": "#c03030"}}
  })";

constexpr const char* starter_texture = R"json({
  "$schema": "../../rules/schemas/texture.schema.json",
  "let": {"wave": "noise(x / 20, y / 4, 2, 1)"},
  "color": "mix(#3878c8, #a0d0f8, wave > 0.2)"
}
)json";

}  // namespace

Starter starter_of(std::string_view kind, const std::string& source) {
  Starter starter;
  starter.keys.emplace_back("source", json_string(kind == "hats" ? source + "/Hats" : source));
  if (kind == "sprites") {
    starter.files.emplace_back().name = "ball.png";
    starter.files.back().bytes = encode_png(starter_sprite());
    starter.sprite = "ball";
  } else if (kind == "layers") {
    starter.files = files_under(embedded_starter_art(), "slimes/");
    starter.keys.emplace_back("palettes", starter_palettes);
    starter.keys.emplace_back("sprites", starter_stack);
    starter.sprite = "blob";
  } else if (kind == "pelts") {
    starter.files = files_under(embedded_starter_art(), "cats/");
    starter.sprite = "Tiger";
  } else if (kind == "hats") {
    starter.files = files_under(embedded_starter_art(), "hats/");
    starter.keys.emplace_back("on", json_string(source + "/Idle.png"));
    starter.sprite = "wizard";
  } else if (kind == "characters") {
    starter.files = files_under(embedded_starter_art(), "characters/");
    starter.keys.emplace_back("looks", starter_looks);
    starter.sprite = "hero";
  } else if (kind == "textures") {
    starter.files.emplace_back().name = "water.json";
    starter.files.back().bytes = starter_texture;
    starter.keys.emplace_back("sizes", R"({"tile": [64, 64]})");
    starter.sprite = "water/tile";
  } else {
    throw Error({}, fmt::format("the kind {} has no art to start from", kind), "name a folder of your own");
  }
  return starter;
}

std::vector<StarterFile> schema_files() { return files_under(embedded_schemas(), ""); }

}  // namespace spritebake

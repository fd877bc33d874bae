#include "exports/run_time.hpp"

#include <algorithm>

#include "codecs/png_writer.hpp"

namespace spritebake {

std::span<const EmbeddedFile> runtime_files();

namespace {

struct Composer {
  std::string_view language;
  /// The exports whose engines use that language.
  Words exports;
  Words files;
};

const std::vector<Composer>& all_composers() {
  static const std::vector<Composer> composers = {
      {"cpp", {"cpp"}, {"spritebake_look.hpp"}},
      {"csharp", {"unity"}, {"SpritebakeLook.cs"}},
      {"gdscript", {"godot4"}, {"spritebake_look.gd", "spritebake_recolor.gdshader"}},
      {"javascript", {"phaser", "pixi"}, {"spritebake_look.js"}},
  };
  return composers;
}

const Composer& choose_composer(const Exporter& exporter, const Json& option) {
  Words languages;
  for (const Composer& composer : all_composers()) {
    if (option.is_boolean() && std::ranges::count(composer.exports, exporter.name) > 0) return composer;
    languages.push_back(composer.language);
  }
  if (option.is_boolean())
    option.fail(fmt::format("the {} export has no composer of its own", exporter.name), suggest("", languages));
  return all_composers()[option.choice(languages)];
}

Image variant_lookup(const Manifest& manifest) {
  std::map<Rgba, int> columns;
  for (const auto& [name, variant] : manifest.variants) {
    for (const ColorSwap& swap : variant.swaps) columns.emplace(swap.from, 0);
  }
  // The image needs at least one column. If no colour is swapped, add one that maps black to black.
  if (columns.empty()) columns.emplace(Rgba{0, 0, 0, 255}, 0);
  Image image({static_cast<int>(columns.size()), static_cast<int>(manifest.variants.size()) + 1});
  int x = 0;
  for (auto& [color, column] : columns) {
    column = x++;
    for (int y = 0; y < image.height(); ++y) image.at(column, y) = color;
  }
  for (const auto& [name, variant] : manifest.variants) {
    for (const ColorSwap& swap : variant.swaps) image.at(columns.at(swap.from), variant.row) = swap.to;
  }
  return image;
}

}  // namespace

std::string_view runtime_file(std::string_view name) {
  return std::ranges::find(runtime_files(), name, &EmbeddedFile::name)->bytes;
}

std::vector<ExportedFile> plan_composer(const Exporter& exporter, const Json& entry, bool has_run_time_part) {
  const Json* option = entry.is_object() ? entry.find("composer") : nullptr;
  if (option == nullptr || (option->is_boolean() && !option->boolean())) return {};
  if (!has_run_time_part) {
    option->fail("this atlas has no looks to compose and no variants to apply",
                 R"(a composer is for the kind "characters", or for a rule with "bake_variants": false)");
  }
  std::vector<ExportedFile> files;
  for (const std::string_view name : choose_composer(exporter, *option).files)
    files.push_back({std::string(name), [name] { return std::string(runtime_file(name)); }});
  return files;
}

ExportedFile plan_variant_lookup(const Manifest& manifest) {
  return {manifest.variant_lookup, [&manifest] { return encode_png(variant_lookup(manifest)); }};
}

}  // namespace spritebake

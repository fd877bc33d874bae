#include "kinds/sprites/sprites.hpp"

#include <atomic>

#include "base/limits.hpp"
#include "engine/rule.hpp"
#include "kinds/sprites/numbered.hpp"
#include "kinds/sprites/overrides.hpp"
#include "kinds/sprites/selection.hpp"
#include "kinds/sprites/variants.hpp"

namespace spritebake {
namespace {

/// The files' sprites in one description, with the path of each one's file.
struct GatheredArt {
  Description description;
  std::vector<std::string_view> paths;

  void add_sprites(const ArtFile& file, FileArt& art) {
    for (NamedRecipe& sprite : art.sprites) {
      description.sprites.push_back(std::move(sprite));
      paths.emplace_back(file.path);
    }
  }

  void add_animations(const ArtFile& file, FileArt& art, Diagnostics& diagnostics) {
    for (auto& [name, frames] : art.animations) {
      if (description.animations.emplace(name, std::move(frames)).second) continue;
      diagnostics.error({file.source.path},
                        fmt::format("the animation {} also comes from other files", in_quotes(name)),
                        "rename one of them");
    }
  }
};

Description describe(const Rule& rule, Sources& sources) {
  Diagnostics& diagnostics = sources.diagnostics();
  bool animate = true;
  int frame_ms = default_frame_ms;
  if (const Json* value = rule.json.find("animations")) diagnostics.attempt([&] { animate = value->boolean(); });
  if (const Json* value = rule.json.find("frame_ms")) diagnostics.attempt([&] { frame_ms = read_frame_ms(*value); });

  const Variants variants = read_variants(rule.json, sources);
  std::vector<SheetPlan> sheets = read_sheet_plans(rule.json, diagnostics);
  LayerPlans layers = read_layer_plans(rule.json, diagnostics);
  const std::vector<ArtFile> files = select_files(rule.json, variants.palette_files, sheets, layers, sources);
  const Position source = rule.json.at("source").position();
  const size_t copies = 1 + variants.list.size();
  check_sprite_count(files.size() * copies, source);

  std::vector<FileArt> art(files.size());
  std::atomic<size_t> count = 0;
  sources.read_each(files.size(), [&](size_t i) {
    if (count * copies > limits::sprites) return;
    art[i] = reader_for(ending_of(files[i].path))(files[i], frame_ms, sources);
    count += art[i].sprites.size();
  });
  check_sprite_count(count * copies, source);
  for (const LayerPlan& plan : layers) plan.warn_of_unmatched_layers(diagnostics);

  // Files with animations of their own come after the grouping by number, which leaves their sprites alone.
  GatheredArt gathered;
  Description& description = gathered.description;
  description.sprites.reserve(count * copies);
  for (size_t i = 0; i < files.size(); ++i) {
    if (art[i].animations.empty()) gathered.add_sprites(files[i], art[i]);
  }
  if (animate) description.animations = numbered_animations(description.sprites, frame_ms, diagnostics);
  for (size_t i = 0; i < files.size(); ++i) {
    if (art[i].animations.empty()) continue;
    gathered.add_sprites(files[i], art[i]);
    gathered.add_animations(files[i], art[i], diagnostics);
  }

  if (const Json* list = rule.json.find("settings")) {
    diagnostics.attempt([&] { apply_settings(*list, gathered.paths, description, diagnostics); });
  }
  add_variants(variants.list, description);
  return std::move(description);
}

}  // namespace

const Kind& sprites_kind() {
  static const Kind kind{"sprites",
                         {"source", "include", "exclude", "sheets", "layers", "settings", "animations", "frame_ms",
                          "variants", "team_keys"},
                         describe};
  return kind;
}

}  // namespace spritebake

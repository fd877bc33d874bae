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

  /// Call it before `add_sprites`, which takes the sprites' names away.
  void add_animations(const ArtFile& file, const FileArt& art, Diagnostics& diagnostics) {
    for (const auto& [name, indices] : art.animations) {
      std::vector<Frame> frames;
      frames.reserve(indices.size());
      for (const uint32_t index : indices) frames.push_back({art.sprites[index].name, art.durations[index]});
      if (description.animations.emplace(name, std::move(frames)).second) continue;
      diagnostics.error({file.source.path},
                        fmt::format("the animation {} also comes from other files", in_quotes(name)),
                        "rename one of them");
    }
  }
};

/// The art of each file, and how much there is in all, without variants.
struct ArtOfFiles {
  std::vector<FileArt> by_file;
  size_t sprites = 0;
  size_t frames = 0;
};

/// Throws an Error at the first file with which the atlas, in `copies` variants, is past a limit.
ArtOfFiles read_files(std::span<const ArtFile> files, int frame_ms, size_t copies, const Position& source,
                      Sources& sources) {
  ArtOfFiles art{std::vector<FileArt>(files.size())};
  const auto read = [&](size_t i) {
    art.by_file[i] = reader_for(ending_of(files[i].path))(files[i], frame_ms, sources);
  };
  std::vector<uint8_t> skipped(files.size());
  std::atomic<size_t> sprites = 0;
  std::atomic<size_t> frames = 0;
  sources.read_each(files.size(), [&](size_t i) {
    if (sprites * copies > limits::sprites || frames * copies > limits::frames) {
      skipped[i] = 1;
      return;
    }
    read(i);
    sprites += art.by_file[i].sprites.size();
    frames += art.by_file[i].frame_count();
  });
  // Which files were skipped depends on the threads. Counting again in order gives the same error on every run.
  for (size_t i = 0; i < files.size(); ++i) {
    if (skipped[i] != 0) sources.diagnostics().attempt([&] { read(i); });
    art.sprites += art.by_file[i].sprites.size();
    art.frames += art.by_file[i].frame_count();
    check_sprite_count(art.sprites * copies, source);
    check_frame_count(art.frames * copies, {files[i].source.path});
  }
  return art;
}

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

  auto [art, sprite_count, frame_count] = read_files(files, frame_ms, copies, source, sources);
  for (const LayerPlan& plan : layers) plan.warn_of_unmatched_layers(diagnostics);

  // Files with animations of their own come after the grouping by number, which leaves their sprites alone.
  GatheredArt gathered;
  Description& description = gathered.description;
  description.sprites.reserve(sprite_count * copies);
  for (size_t i = 0; i < files.size(); ++i) {
    if (art[i].animations.empty()) gathered.add_sprites(files[i], art[i]);
  }
  if (animate) description.animations = numbered_animations(description.sprites, frame_ms, diagnostics);
  for (const auto& [name, frames] : description.animations) frame_count += frames.size();
  check_frame_count(frame_count * copies, source);
  for (size_t i = 0; i < files.size(); ++i) {
    if (art[i].animations.empty()) continue;
    gathered.add_animations(files[i], art[i], diagnostics);
    gathered.add_sprites(files[i], art[i]);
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

// The kind `sprites`: a folder of images, each named by its path.
#include <algorithm>
#include <atomic>

#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "kinds/sprites/numbered.hpp"
#include "kinds/sprites/proposal.hpp"
#include "kinds/sprites/selection.hpp"

namespace spritebake {
namespace {

struct SpriteOptions {
  bool animations = true;
  int frame_ms = default_frame_ms;
};

SpriteOptions read_options(const Json& rule, Diagnostics& diagnostics) {
  SpriteOptions options;
  if (const Json* value = rule.find("animations")) diagnostics.attempt([&] { options.animations = value->boolean(); });
  if (const Json* value = rule.find("frame_ms")) diagnostics.attempt([&] { options.frame_ms = read_frame_ms(*value); });
  return options;
}

FileArt read_art(const ArtFile& file, int frame_ms, Sources& sources) {
  const auto read = [&](const ArtFile& one) { return read_file_art(one, frame_ms, sources); };
  FileArt art = read(file);
  add_maps(file, art, read);
  return art;
}

/// The art of each file. Throws an Error at the first with which the atlas, with its variants, is past a limit.
std::vector<FileArt> read_files(const Rule& rule, std::span<const ArtFile> files, const SpriteOptions& options,
                                Sources& sources) {
  const Position source = rule.json.at("source").position();
  check_sprite_count(files.size() * rule.copies, source);
  std::vector<FileArt> art(files.size());
  const auto read = [&](size_t i) { art[i] = read_art(files[i], options.frame_ms, sources); };
  std::vector<uint8_t> skipped(files.size());
  std::atomic<size_t> sprites = 0;
  std::atomic<size_t> frames = 0;
  sources.read_each(files.size(), [&](size_t i) {
    if (sprites * rule.copies > limits::sprites || frames * rule.copies > limits::frames) {
      skipped[i] = 1;
      return;
    }
    read(i);
    sprites += art[i].sprites.size();
    frames += art[i].frame_count();
  });

  // Which files were skipped depends on the threads. Counting again in order gives the same error on every run.
  size_t sprite_count = 0;
  size_t frame_count = 0;
  for (size_t i = 0; i < files.size(); ++i) {
    if (skipped[i] != 0) sources.diagnostics().attempt([&] { read(i); });
    check_sprite_count((sprite_count += art[i].sprites.size()) * rule.copies, source);
    if (!art[i].animations.empty())
      check_frame_count((frame_count += art[i].frame_count()) * rule.copies, {files[i].source.path});
  }
  return art;
}

void add_animations(const ArtFile& file, const FileArt& art, Description& description, Diagnostics& diagnostics) {
  for (const auto& [name, indices] : art.animations) {
    std::vector<Frame> frames;
    frames.reserve(indices.size());
    for (const uint32_t index : indices) frames.push_back({art.sprites[index].name, art.durations[index]});
    if (description.animations.emplace(name, std::move(frames)).second) continue;
    diagnostics.error({file.source.path}, fmt::format("the animation {} also comes from other files", in_quotes(name)),
                      "rename one of them");
  }
  description.repeats.insert(art.repeats.begin(), art.repeats.end());
}

/// How many characters at the end of the sprite's name are its file's ending, with the ".9" of a nine-patch.
size_t ending_length(const ArtFile& file, const NamedRecipe& sprite) {
  if (!file.keeps_ending || sprite.name != file.path) return 0;
  const bool is_nine_patch = file.may_be_nine_patch && sprite.settings && sprite.settings->borders;
  return file.path.size() - (is_nine_patch ? without_extension(file.stem()) : file.stem()).size();
}

Description describe(const Rule& rule, Sources& sources) {
  Diagnostics& diagnostics = sources.diagnostics();
  const SpriteOptions options = read_options(rule.json, diagnostics);
  std::vector<SheetPlan> sheets = read_sheet_plans(rule.json, diagnostics);
  LayerPlans layers = read_layer_plans(rule.json, diagnostics);
  const std::vector<MapPlan> maps = read_map_plans(rule, diagnostics);
  std::vector<ArtFile> files = select_files(rule, sheets, layers, maps, sources);
  std::vector<FileArt> art = read_files(rule, files, options, sources);
  for (const LayerPlan& plan : layers) plan.warn_of_unmatched_layers(diagnostics);

  // The sprites that may be grouped by their numbers come first. Only `settings` and `separate` go by a file's path.
  Description description;
  for (const MapPlan& map : maps) description.maps.push_back(map.kind);
  const bool needs_paths = rule.json.find("settings") != nullptr || rule.atlas.separates();
  std::vector<NamedRecipe> frames;
  std::vector<size_t> ending_lengths;
  description.sprites.reserve(files.size());
  for (size_t i = 0; i < files.size(); ++i) {
    if (art[i].tileset_columns > 0) {
      art[i].sprites.front().file_path = files[i].path;
      description.tilesets.push_back({std::string(files[i].stem()), art[i].tileset_columns, std::move(art[i].sprites)});
      continue;
    }
    add_animations(files[i], art[i], description, diagnostics);
    for (size_t n = 0; n < art[i].sprites.size(); ++n) {
      if (needs_paths) art[i].sprites[n].file_path = files[i].path;
      if (art[i].animations.empty()) ending_lengths.push_back(ending_length(files[i], art[i].sprites[n]));
      (art[i].animations.empty() ? description.sprites : frames).push_back(std::move(art[i].sprites[n]));
    }
  }
  std::ranges::move(frames, std::back_inserter(description.sprites));
  const auto add_numbered = [&] {
    if (options.animations) add_numbered_animations(rule, ending_lengths, options.frame_ms, description, diagnostics);
  };
  // Freeing what was read of many files takes as long.
  in_parallel({add_numbered, [&] {
                 art = std::vector<FileArt>();
                 files = std::vector<ArtFile>();
               }});
  return description;
}

}  // namespace

const Kind& sprites_kind() {
  static const Kind kind{
      .name = "sprites",
      .keys = {"source", "include", "sheets", "layers", "animations", "frame_ms", "nine_patches", "maps", "endings"},
      .describe = describe,
      .start = start_sprites,
      .propose_keys = propose_sprite_keys,
  };
  return kind;
}

}  // namespace spritebake

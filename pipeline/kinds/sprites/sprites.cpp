// The kind `sprites`: a folder of images, each named by its path.
#include <algorithm>
#include <atomic>
#include <map>
#include <span>
#include <tuple>

#include "base/limits.hpp"
#include "codecs/png_writer.hpp"
#include "kinds/sprites/selection.hpp"
#include "project/kind.hpp"
#include "project/rule.hpp"

namespace spritebake {
namespace {

// Animations from names that differ only in a final number: walk_1, walk_2 and walk_10 give `walk`.

using Group = std::vector<const NamedRecipe*>;

std::string_view before_number(std::string_view name) {
  return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

std::string_view animation_name(std::string_view prefix) {
  if (!prefix.empty() && std::string_view("_-/ ").find(prefix.back()) != std::string_view::npos)
    prefix.remove_suffix(1);
  return prefix;
}

/// Numbers of any length, compared as text: without leading zeros, the shorter is the smaller.
auto numeric_order(const NamedRecipe* sprite) {
  const std::string_view name = sprite->name;
  std::string_view digits = name.substr(before_number(name).size());
  digits.remove_prefix(std::min(digits.size(), digits.find_first_not_of('0')));
  return std::tuple(digits.size(), digits, name);
}

/// Groups that would share a name, as walk_N and walk-N do, form no animation, and get a note.
Animations numbered_animations(std::span<const NamedRecipe> sprites, int frame_ms, Diagnostics& diagnostics) {
  std::map<std::string_view, Group> by_prefix;
  for (const NamedRecipe& sprite : sprites) {
    const std::string_view prefix = before_number(sprite.name);
    if (prefix.size() < sprite.name.size()) by_prefix[prefix].push_back(&sprite);
  }
  std::map<std::string_view, std::vector<const Group*>> by_name;
  for (auto& [prefix, group] : by_prefix) {
    if (group.size() < 2 || animation_name(prefix).empty()) continue;
    std::sort(group.begin(), group.end(), [](auto* a, auto* b) { return numeric_order(a) < numeric_order(b); });
    by_name[animation_name(prefix)].push_back(&group);
  }

  Animations animations;
  for (const auto& [name, groups] : by_name) {
    if (groups.size() > 1) {
      diagnostics.add({{groups[0]->front()->origin},
                       Severity::advice,
                       fmt::format("its frames and those of {} would both be the animation {}, so neither is",
                                   groups[1]->front()->origin, in_quotes(name)),
                       "name the frames of one animation alike"});
      continue;
    }
    std::vector<Frame>& frames = animations[std::string(name)];
    for (const NamedRecipe* sprite : *groups[0]) frames.push_back({sprite->name, frame_ms});
  }
  return animations;
}

/// Moves a file's sprites into the description. Only `settings` match them by their file's path.
void add_sprites(const Rule& rule, const ArtFile& file, FileArt& art, Description& description) {
  const bool needs_path = rule.json.find("settings") != nullptr;
  for (NamedRecipe& sprite : art.sprites) {
    if (needs_path) sprite.file_path = file.path;
    description.sprites.push_back(std::move(sprite));
  }
}

/// Call it before `add_sprites`, which takes the sprites' names away.
void add_animations(const ArtFile& file, const FileArt& art, Description& description, Diagnostics& diagnostics) {
  for (const auto& [name, indices] : art.animations) {
    std::vector<Frame> frames;
    frames.reserve(indices.size());
    for (const uint32_t index : indices) frames.push_back({art.sprites[index].name, art.durations[index]});
    if (description.animations.emplace(name, std::move(frames)).second) continue;
    diagnostics.error({file.source.path}, fmt::format("the animation {} also comes from other files", in_quotes(name)),
                      "rename one of them");
  }
}

FileArt read_art(const ArtFile& file, int frame_ms, Sources& sources) {
  if (is_aseprite_file(file.path)) return read_aseprite_art(file, frame_ms, sources);
  if (file.sheet != nullptr) return read_sheet(file, frame_ms, sources);
  Recipe recipe = sources.image(file.source);
  FileArt art;
  art.sprites.push_back({std::string(file.name()), std::move(recipe), file.source.path});
  return art;
}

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
  const auto read = [&](size_t i) { art.by_file[i] = read_art(files[i], frame_ms, sources); };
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

  std::vector<SheetPlan> sheets = read_sheet_plans(rule.json, diagnostics);
  LayerPlans layers = read_layer_plans(rule.json, diagnostics);
  const std::vector<ArtFile> files = select_files(rule.json, rule.palette_files, sheets, layers, sources);
  const Position source = rule.json.at("source").position();
  const size_t copies = rule.copies;
  check_sprite_count(files.size() * copies, source);

  auto [art, sprite_count, frame_count] = read_files(files, frame_ms, copies, source, sources);
  for (const LayerPlan& plan : layers) plan.warn_of_unmatched_layers(diagnostics);

  // Files with animations of their own come after the grouping by number, which leaves their sprites alone.
  Description description;
  description.sprites.reserve(sprite_count * copies);
  for (size_t i = 0; i < files.size(); ++i) {
    if (art[i].animations.empty()) add_sprites(rule, files[i], art[i], description);
  }
  if (animate) description.animations = numbered_animations(description.sprites, frame_ms, diagnostics);
  for (const auto& [name, frames] : description.animations) frame_count += frames.size();
  check_frame_count(frame_count * copies, source);
  for (size_t i = 0; i < files.size(); ++i) {
    if (art[i].animations.empty()) continue;
    add_animations(files[i], art[i], description, diagnostics);
    add_sprites(rule, files[i], art[i], description);
  }

  return description;
}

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

Starter start(const std::string& source, JsonWriter& rule) {
  rule.member("source", source);
  return {.sprite = "ball", .files = {{"ball.png", encode_png(starter_sprite())}}};
}

}  // namespace

const Kind& sprites_kind() {
  static const Kind kind{
      .name = "sprites",
      .keys = {"source", "include", "exclude", "sheets", "layers", "animations", "frame_ms"},
      .describe = describe,
      .start = start,
  };
  return kind;
}

}  // namespace spritebake

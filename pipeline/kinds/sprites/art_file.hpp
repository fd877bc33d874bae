// One file of a `sprites` rule, and the sprites and animations that it gives.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "project/kind.hpp"
#include "project/sources.hpp"

namespace spritebake {

class LayerPlan;
struct SheetPlan;

struct ArtFile {
  SourcePath source;
  /// Its folder's prefix and its path in that folder, with the ending.
  std::string path;
  /// Null unless the rule's `sheets` cut it.
  const SheetPlan* sheet = nullptr;
  /// Null unless the rule's `layers` choose among its layers.
  LayerPlan* layers = nullptr;

  /// Its sprite's name, or what precedes a slash in the names of its sprites and animations.
  std::string_view name() const { return without_extension(path); }
};

struct FileArt {
  std::vector<NamedRecipe> sprites;
  /// Each frame is an index into `sprites`, which keeps it small until the atlas is known to be within its limit.
  /// If there are any, the file's sprites are not grouped by their numbers.
  std::map<std::string, std::vector<uint32_t>> animations;
  /// For each sprite, the milliseconds that it lasts as a frame. It may be empty if there is no animation.
  std::vector<int> durations;

  size_t frame_count() const {
    size_t count = 0;
    for (const auto& [name, frames] : animations) count += frames.size();
    return count;
  }
};

}  // namespace spritebake

// What a file format is to the kind `sprites`: a function from one file to its sprites and animations.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "engine/kind.hpp"
#include "engine/sources.hpp"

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
  std::string_view name() const { return without_ending(path); }
};

struct FileArt {
  std::vector<NamedRecipe> sprites;
  /// Each frame is an index into `sprites`, which keeps it small until the atlas is known to be within its limit.
  /// If there are any, the file's sprites are not grouped by their numbers.
  std::map<std::string, std::vector<uint32_t>> animations;
  /// For each sprite, the milliseconds that it lasts as a frame. It may be empty if there is no animation.
  std::vector<int> durations;

  size_t frame_count() const;
};

/// Runs on any thread, and throws an Error for a file that it cannot read. `frame_ms` is for frames with no duration of
/// their own.
using ArtReader = FileArt (*)(const ArtFile& file, int frame_ms, Sources& sources);

/// Null if files with this ending, in lower case and with its dot, are not read.
ArtReader reader_for(std::string_view ending);

}  // namespace spritebake

// One file of a `sprites` rule, and the sprites and animations that it gives.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/path.hpp"
#include "documents/document.hpp"
#include "sources/kind.hpp"
#include "sources/sources.hpp"

namespace spritebake {

class LayerPlan;
struct SheetPlan;

struct ArtFile {
  SourcePath source;
  /// Its folder's prefix and its path in that folder, with the ending.
  std::string path;
  /// Null if we do not read such files.
  const DocumentReader* reader = nullptr;
  /// Null unless the rule's `sheets` cut it.
  const SheetPlan* sheet = nullptr;
  /// Null unless the rule's `layers` choose among its layers.
  const LayerPlan* layers = nullptr;
  /// The colour that is made clear before a sheet is cut, or else 0,0,0,0.
  Rgba color_key = clear_pixel;
  HiddenColor hidden = HiddenColor::cleared;
  /// Empty, or the file of each of the rule's maps. A path is empty where there is none.
  std::vector<SourcePath> maps;
  /// It is read as the map of another file, so its empty cells count.
  bool is_map = false;
  /// It is named like a nine-patch, and no file beside it shows it to be frame 9.
  bool may_be_nine_patch = false;
  /// The rule has `endings`.
  bool keeps_ending = false;
  /// For an SVG file: the fonts that its text may use, and the folders and files that its links must stay within.
  std::vector<SourcePath> typefaces;
  std::span<const std::string> source_places;

  std::string_view stem() const { return without_extension(path); }
  /// Its sprite's name, or what precedes a slash in the names of its sprites and animations.
  std::string_view name() const { return keeps_ending ? std::string_view(path) : stem(); }
  bool is_layered() const { return reader != nullptr && reader->is_layered; }
};

struct FileArt {
  std::vector<NamedRecipe> sprites;
  /// Each frame is an index into `sprites`, which keeps it small until the atlas is known to be within its limit.
  std::map<std::string, std::vector<uint32_t>> animations;
  /// For each sprite, the milliseconds that it lasts as a frame. It may be empty if there is no animation.
  std::vector<int> durations;
  Repeats repeats;
  /// Of the whole image, if it is a sheet.
  Size sheet_size;
  /// If the sprites are the cells of a tileset, its columns.
  int tileset_columns = 0;

  size_t frame_count() const {
    size_t count = 0;
    for (const auto& [name, frames] : animations) count += frames.size();
    return count;
  }
};

/// Runs on any thread, and throws an Error for a file that it cannot read. `frame_ms` is for frames with no duration.
/// Unless the file is a plain picture, its outline is added to `outlines`.
FileArt read_file_art(const ArtFile& file, int frame_ms, Sources& sources, std::vector<Outline>& outlines);

}  // namespace spritebake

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
  /// The prefix that the rule gives the source folder, followed by the file's path in that folder, with its ending.
  std::string path;
  /// Null if spritebake does not read this type of file.
  const DocumentReader* reader = nullptr;
  /// The entry of the rule's `sheets` that cuts this file, or null.
  const SheetPlan* sheet = nullptr;
  /// The entry of the rule's `layers` that chooses this file's layers, or null.
  const LayerPlan* layers = nullptr;
  /// The colour that is made clear before a sheet is cut. It is 0,0,0,0 if there is none.
  Rgba color_key = clear_pixel;
  HiddenColor hidden = HiddenColor::cleared;
  /// The companion file for each of the rule's maps, with an empty path for a map that this file lacks. The list is
  /// empty if the file has no map at all.
  std::vector<SourcePath> maps;
  /// Whether this file is read as a map of another file. Its empty cells are then kept.
  bool is_map = false;
  /// Whether the file is named like a nine-patch, and no ".8" file beside it shows that it is frame 9 of an animation.
  bool may_be_nine_patch = false;
  /// Whether sprite names keep the file's ending, as the rule's `endings` asks.
  bool keeps_ending = false;
  /// For an SVG file: the fonts that its text may use, and the folders and files that its links must stay within.
  std::vector<SourcePath> typefaces;
  std::span<const std::string> source_places;

  std::string_view stem() const { return without_extension(path); }
  /// The name of the file's sprite. If it has several sprites or animations, their names start with this and a slash.
  std::string_view name() const { return keeps_ending ? std::string_view(path) : stem(); }
  bool is_layered() const { return reader != nullptr && reader->is_layered; }
};

struct FileArt {
  std::vector<NamedRecipe> sprites;
  /// Each frame is an index into `sprites`. That keeps the animations small until the atlas is known to be within its
  /// limit on frames.
  std::map<std::string, std::vector<uint32_t>> animations;
  /// Each sprite's duration as a frame, in milliseconds. The list may be empty if there is no animation.
  std::vector<int> durations;
  Repeats repeats;
  /// The size of the whole image, if the file is a sheet.
  Size sheet_size;
  /// The number of columns if the sprites are the cells of a tileset, and otherwise 0.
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

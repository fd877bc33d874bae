// The sprites and animations of a sheet. Its cells are numbered from 0, row by row.
#pragma once

#include "kinds/sprites/art_file.hpp"
#include "project/patterns.hpp"
#include "project/sources.hpp"

namespace spritebake {

// The rule's `sheets`: which files to cut, by what grid, and what to call the cells.

/// The words of "by", in their order.
enum class CutBy : uint8_t { grid, slices, layers, islands };

struct SheetPlan {
  Patterns match;
  const Json* entry = nullptr;
  CutBy by = CutBy::grid;
  SheetGrid grid;
  bool keep_empty = false;
  /// Null if absent. What they may hold depends on the sheet, so they are read with each.
  const Json* names = nullptr;
  const Json* animations = nullptr;
  bool is_tileset = false;
};

/// Reports each mistake, and leaves that entry out.
std::vector<SheetPlan> read_sheet_plans(const Json& rule, Diagnostics& diagnostics);

/// `file.sheet` is not null.
FileArt read_sheet(const ArtFile& file, int frame_ms, Sources& sources);

// For the reader of Aseprite files, whose frames may be sheets.

/// All that decides a file's cells. A reader keeps one, since it outlives the rule's plans.
struct SheetCut {
  explicit SheetCut(const ArtFile& file)
      : by(file.sheet->by), grid(file.sheet->grid), color_key(file.color_key), hidden(file.hidden) {}
  Digest key() const { return hash_of("sheet", by, grid, color_key, hidden); }

  CutBy by;
  SheetGrid grid;
  Rgba color_key;
  HiddenColor hidden;
};

/// Cuts each frame by the grid, or into islands. The cells are those of the first frame, then of the second, and so on.
DecodedImage cut_frames(std::vector<Image> frames, const SheetCut& cut);
/// From what `cut_frames` gave. Throws an Error if the grid does not fit, and warns of art that it leaves over.
Sheet checked_sheet(const ArtFile& file, LoadedImage image, Diagnostics& diagnostics);

/// The sprites and animations of a sheet with one frame.
FileArt sheet_art(const ArtFile& file, Sheet sheet, int frame_ms, Diagnostics& diagnostics);
/// The cells of a sheet with several frames that are sprites: their numbers and their names.
std::vector<std::pair<size_t, std::string>> named_cells(const ArtFile& file, Sheet sheet);

}  // namespace spritebake

// The sprites and animations of a sheet. Its cells are numbered from 0, row by row.
#pragma once

#include "kinds/sprites/art_file.hpp"
#include "project/patterns.hpp"
#include "project/sources.hpp"

namespace spritebake {

// The rule's `sheets`: which files to cut, by what grid, and what to call the cells.

struct SheetPlan {
  Patterns match;
  SheetGrid grid;
  bool keep_empty = false;
  /// Null if absent. What they may hold depends on the sheet, so they are read with each.
  const Json* names = nullptr;
  const Json* animations = nullptr;
};

/// Reports each mistake, and leaves that entry out.
std::vector<SheetPlan> read_sheet_plans(const Json& rule, Diagnostics& diagnostics);

/// `file.sheet` is not null.
FileArt read_sheet(const ArtFile& file, int frame_ms, Sources& sources);

}  // namespace spritebake

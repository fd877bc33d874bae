// Cutting a PNG file by a grid. Each cell is keyed by its own pixels, so an edit to one remakes only that one.
#pragma once

#include "engine/sources.hpp"

namespace spritebake {

/// Either `cell` or `count` is 0x0, and follows from the image's size.
struct SheetGrid {
  Size cell;
  /// Columns and rows.
  Size count;
  Size margin;
  Size spacing;
};

/// Throws an Error if the grid does not fit the image, and warns of art in a strip that it leaves over.
Sheet cut_by_grid(const SourcePath& file, const SheetGrid& grid, Sources& sources);

}  // namespace spritebake

// Draws a document as its rule asks, and cuts it into cells. The cache keeps what is found here.
#pragma once

#include <optional>

#include "kinds/sprites/art_file.hpp"
#include "sources/nine_patch.hpp"

namespace spritebake {

struct DocumentCells {
  /// An uncut file has one cell for each frame. A sheet has all the cells of one frame before those of the next. A file
  /// that is cut by its layers has all the frames of one layer before those of the next. Slices are not cut here.
  std::vector<Recipe> cells;
  /// Absent for a still picture that is one sprite, as most files are.
  std::optional<Outline> outline;
  /// Set if the file is a nine-patch. Its cells then lack the one-pixel border of marks.
  std::optional<NinePatch> nine_patch;
  /// The grid that was found, if the file is cut by a grid or into islands.
  GridFacts grid;
  /// The indices of the layers that were drawn, if the file is cut by its layers.
  std::vector<int> layers;
  /// For vector art, the whole picture as a recipe that is rasterised again at any scale. Otherwise null.
  Recipe drawing;
};

/// Runs on any thread, and throws an Error for a file that it cannot read.
DocumentCells load_cells(const ArtFile& file, Sources& sources);

}  // namespace spritebake

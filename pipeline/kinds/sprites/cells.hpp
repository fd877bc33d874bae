// Draws a document as its rule asks, and cuts it into cells. The cache keeps what is found here.
#pragma once

#include <optional>

#include "kinds/sprites/art_file.hpp"
#include "sources/nine_patch.hpp"

namespace spritebake {

struct DocumentCells {
  /// By frame. A sheet has all the cells of one frame before those of the next, and a file that is cut by its layers
  /// has all the frames of one layer before those of the next. Slices are not cut here.
  std::vector<Recipe> cells;
  /// Absent for a still picture that is one sprite, as most files are.
  std::optional<Outline> outline;
  /// If it is one, its cells lack the ring of marks.
  std::optional<NinePatch> nine_patch;
  /// Of a file that is cut by a grid or into islands.
  GridFacts grid;
  /// Of a file that is cut by its layers, those that were drawn.
  std::vector<int> layers;
  /// Of vector art, the whole picture in a form that is drawn anew at any scale.
  Recipe drawing;
};

/// Runs on any thread, and throws an Error for a file that it cannot read.
DocumentCells load_cells(const ArtFile& file, Sources& sources);

}  // namespace spritebake

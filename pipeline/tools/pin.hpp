// Writes an atlas's layout to its pin file. Nothing else in a bake writes to rules/.
#pragma once

#include "atlas/pin_file.hpp"
#include "base/progress.hpp"
#include "project/project.hpp"

namespace spritebake {

/// Every count is a sum over the scales.
struct PinReport {
  std::vector<Diagnostic> diagnostics;
  bool written = false;
  size_t sprites = 0;
  size_t pages = 0;
  /// The numbers of sprites that were added, moved and removed, compared with the previous pins.
  size_t added = 0;
  size_t moved = 0;
  size_t removed = 0;
  /// Areas in pixels: of all pages, of the parts that no sprite covers, and of the pages after a fresh repack.
  uint64_t page_area = 0;
  uint64_t wasted_area = 0;
  uint64_t repacked_area = 0;
};

/// Pins the layout that a bake would give now. With `repack`, the existing pins are ignored.
PinReport pin(const Project& project, const std::string& name, bool repack, Progress& progress);

}  // namespace spritebake

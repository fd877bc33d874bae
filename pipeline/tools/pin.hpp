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
  /// Against the pins that there were.
  size_t added = 0;
  size_t moved = 0;
  size_t removed = 0;
  /// In pixels: the pages, the part of them that no sprite covers, and the pages of a layout made afresh.
  uint64_t page_area = 0;
  uint64_t wasted_area = 0;
  uint64_t repacked_area = 0;
};

/// Pins the layout that a bake would give now or, with `repack`, would give with no pins.
PinReport pin(const Project& project, const std::string& name, bool repack, Progress& progress);

}  // namespace spritebake

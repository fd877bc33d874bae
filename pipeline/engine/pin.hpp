// Writes an atlas's layout to its lock: the only thing that writes to rules/.
#pragma once

#include "engine/progress.hpp"
#include "engine/project.hpp"

namespace spritebake {

struct PinReport {
  std::vector<Diagnostic> diagnostics;
  bool written = false;
  size_t sprites = 0;
  size_t pages = 0;
  /// Against the lock that there was.
  size_t added = 0;
  size_t moved = 0;
  size_t removed = 0;
  /// In pixels: the pages, the part of them that no sprite covers, and the pages of a layout made afresh.
  size_t page_area = 0;
  size_t wasted_area = 0;
  size_t repacked_area = 0;
};

/// Pins the layout that a bake would give now or, with `repack`, would give with no lock.
PinReport pin(const Project& project, const std::string& name, bool repack, Progress& progress);

}  // namespace spritebake

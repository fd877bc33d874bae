// Reads an atlas's lock, and writes its layout there: the only thing that writes to rules/.
#pragma once

#include "atlas/lock.hpp"
#include "engine/progress.hpp"
#include "engine/project.hpp"

namespace spritebake {

/// Every count is a sum over the scales.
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

/// For each of the rule's scales. They are empty if there is no lock, or if it has a mistake, which is reported.
std::vector<Pins> read_pins(const Rule& rule, Sources& sources);

/// Pins the layout that a bake would give now or, with `repack`, would give with no lock.
PinReport pin(const Project& project, const std::string& name, bool repack, Progress& progress);

}  // namespace spritebake

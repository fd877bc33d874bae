// The rule's `sheets`: which files to cut, by what grid, and what to call the cells.
#pragma once

#include "kinds/sprites/grid.hpp"
#include "kinds/sprites/patterns.hpp"

namespace spritebake {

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

}  // namespace spritebake

// The files that a rule takes: its `source`, `include` and `exclude`, and which of them its `sheets` cut.
#pragma once

#include <set>

#include "kinds/sprites/reader.hpp"
#include "kinds/sprites/sheet_plan.hpp"

namespace spritebake {

/// Each has a reader, and may point into `sheets`. The paths in `left_out` are no sprites.
std::vector<ArtFile> select_files(const Json& rule, const std::set<std::string>& left_out, std::span<SheetPlan> sheets,
                                  Sources& sources);

}  // namespace spritebake

// The files that a rule takes: its `source`, `include` and `exclude`, and which its `sheets` and `layers` apply to.
#pragma once

#include <set>

#include "kinds/sprites/layer_plan.hpp"
#include "kinds/sprites/reader.hpp"
#include "kinds/sprites/sheet_plan.hpp"

namespace spritebake {

/// Each has a reader, and may point into `sheets` and `layers`. The paths in `left_out` are no sprites.
std::vector<ArtFile> select_files(const Json& rule, const std::set<std::string>& left_out, std::span<SheetPlan> sheets,
                                  LayerPlans& layers, Sources& sources);

}  // namespace spritebake

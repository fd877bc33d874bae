// The files that a rule takes: its `source`, `include` and `exclude`, and which its `sheets` and `layers` apply to.
#pragma once

#include <set>

#include "kinds/sprites/art_file.hpp"
#include "kinds/sprites/aseprite_art.hpp"
#include "kinds/sprites/sheet.hpp"

namespace spritebake {

/// Each can be read, and may point into `sheets` and `layers`. The paths in `left_out` are no sprites.
std::vector<ArtFile> select_files(const Json& rule, const std::set<std::string>& left_out, std::span<SheetPlan> sheets,
                                  LayerPlans& layers, Sources& sources);

}  // namespace spritebake

// The files that a rule takes: its `source`, `include` and `exclude`, and which its `sheets` and `layers` apply to.
#pragma once

#include "kinds/sprites/art_file.hpp"
#include "kinds/sprites/layer_choice.hpp"
#include "kinds/sprites/maps.hpp"
#include "kinds/sprites/sheet.hpp"
#include "sources/rule.hpp"

namespace spritebake {

/// Every file that the rule's `source` holds, be it art or not.
std::vector<ArtFile> list_source(const Json& source, Sources& sources);

/// Those of the listed `files` that give sprites. Each can be read, and may point into `sheets` and `layers`. `exclude`
/// is a copy of the rule's, or null.
std::vector<ArtFile> select_files(const Rule& rule, std::vector<ArtFile> files, std::span<SheetPlan> sheets,
                                  LayerPlans& layers, std::span<const MapPlan> maps, bool keeps_endings,
                                  Patterns* exclude, Sources& sources);

}  // namespace spritebake

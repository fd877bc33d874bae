// Selects a rule's files by its `source`, `include` and `exclude`, and matches them with its `sheets` and `layers`.
#pragma once

#include "kinds/sprites/art_file.hpp"
#include "kinds/sprites/layer_choice.hpp"
#include "kinds/sprites/maps.hpp"
#include "kinds/sprites/sheet.hpp"
#include "sources/rule.hpp"

namespace spritebake {

/// Lists every file under the rule's `source`, whether it is art or not.
std::vector<ArtFile> list_source(const Json& source, Sources& sources);

/// Returns the listed files that give sprites. Each has a reader, and may point into `sheets` and `layers`. `exclude`
/// is a copy of the rule's patterns, or null.
std::vector<ArtFile> select_files(const Rule& rule, std::vector<ArtFile> files, std::span<SheetPlan> sheets,
                                  LayerPlans& layers, std::span<const MapPlan> maps, bool keeps_endings,
                                  Patterns* exclude, Sources& sources);

}  // namespace spritebake

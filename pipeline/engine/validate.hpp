// Checks that hold for the atlases of every kind.
#pragma once

#include <span>

#include "atlas/layout.hpp"
#include "engine/rule.hpp"

namespace spritebake {

/// Sorts the sprites and the loose images by name, and reports names that clash or that a manifest or a folder cannot
/// hold.
void sort_and_check_names(Description& description, Diagnostics& diagnostics);

/// Reports the sprites that fit no page, once for each file that they come from. The two spans run in step.
void check_sizes(std::span<const NamedRecipe> recipes, std::span<const Sprite> sprites, const AtlasSettings& settings,
                 Diagnostics& diagnostics);

/// Reports a layout with more pages than the rule allows.
void check_page_count(const Layout& layout, const Rule& rule, Diagnostics& diagnostics);

}  // namespace spritebake

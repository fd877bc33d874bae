// Checks that hold for the atlases of every kind.
#pragma once

#include <span>

#include "atlas/layout.hpp"
#include "engine/rule.hpp"

namespace spritebake {

/// Sorts the sprites and the loose images by name, and reports names that clash or that a manifest or a folder cannot
/// hold.
void sort_and_check_names(Description& description, Diagnostics& diagnostics);

/// A sprite that fits no page.
struct Oversize {
  const NamedRecipe* sprite = nullptr;
  /// What a page would have to hold of it.
  Size size;
  /// Whether it may be larger still.
  bool is_lower_bound = false;
};

/// Reports them once for each file that they come from.
void report_oversize(std::span<const Oversize> sprites, const AtlasSettings& settings, Diagnostics& diagnostics);

/// Reports a layout with more pages than the rule allows.
void check_page_count(const Layout& layout, const Rule& rule, Diagnostics& diagnostics);

}  // namespace spritebake

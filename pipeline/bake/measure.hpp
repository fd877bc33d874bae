// The render stage: finds each recipe's trim box and pixel hash, which is all that packing needs.
#pragma once

#include <span>

#include "atlas/layout.hpp"
#include "bake/workspace.hpp"
#include "sources/rule.hpp"

namespace spritebake {

// Checks that hold for the atlases of every kind.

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

/// Reports a layout with more pages than the rule allows or can name.
void check_page_count(const Layout& layout, const Rule& rule, Diagnostics& diagnostics);

/// Runs the jobs that are not on record, and reports the notes of all.
void run_jobs(std::span<const WatchedJob> jobs, Workspace& work);

/// Puts the rule's `trim_threshold` and `clear_pixels` into the sprites' recipes, which are scaled already.
void apply_trimming(Description& description, const AtlasSettings& settings);

/// The sprites that fit no page. Only those whose untrimmed size is too large are looked at, and one is rendered at
/// that size only if neither its source nor the cache can tell.
std::vector<Oversize> find_oversize(const Description& description, const AtlasSettings& settings, Workspace& work);

/// The sprites and then the loose images. Only recipes with no result on record are rendered.
std::vector<Sprite> measure(const Description& description, const AtlasSettings& settings, Workspace& work);

/// The facts of those entries alone.
std::vector<PatchFacts> measure_facts(const Description& description, std::span<const size_t> entries, Workspace& work);

/// The recipe of entry `index` of what `measure` returns.
const NamedRecipe& measured_recipe(const Description& description, size_t index);

/// One companion map of every sprite, cut to the part that is stored.
struct MeasuredMap {
  /// Has a loose image for each sprite.
  Description images;
  std::vector<Sprite> measured;
};

/// Measures map number `index`, and adds what it finds to the identity of each of the description's `sprites`.
MeasuredMap measure_map(const Description& description, size_t index, std::span<Sprite> sprites, Workspace& work);

}  // namespace spritebake

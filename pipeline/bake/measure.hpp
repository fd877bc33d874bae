// The render stage: finds each recipe's trim box and pixel hash, which is all that packing needs.
#pragma once

#include "engine/validate.hpp"
#include "engine/workspace.hpp"

namespace spritebake {

/// Runs the jobs that are not on record, and reports the notes of all.
void run_jobs(std::span<const WatchedJob> jobs, Workspace& work);

/// The sprites that fit no page. Only those whose untrimmed size is too large are looked at, and one is rendered at
/// that size only if neither its source nor the cache can tell.
std::vector<Oversize> find_oversize(const Description& description, const AtlasSettings& settings, Workspace& work);

/// The sprites and then the loose images. Only recipes with no result on record are rendered.
std::vector<Sprite> measure(const Description& description, const AtlasSettings& settings, Workspace& work);

/// The recipe of entry `index` of what `measure` returns.
const NamedRecipe& measured_recipe(const Description& description, size_t index);

}  // namespace spritebake

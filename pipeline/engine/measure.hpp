// The render stage: finds each recipe's trim box and pixel hash, which is all that packing needs.
#pragma once

#include "engine/workspace.hpp"

namespace spritebake {

/// Runs the jobs that are not on record, and reports the notes of all.
void run_jobs(std::span<const WatchedJob> jobs, Workspace& work);

/// The sprites and then the loose images. Only recipes with no result on record are rendered.
std::vector<Sprite> measure(const Description& description, const AtlasSettings& settings, Workspace& work);

/// The recipe of entry `index` of what `measure` returns.
const NamedRecipe& measured_recipe(const Description& description, size_t index);

}  // namespace spritebake

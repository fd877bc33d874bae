// The scale stage: turns what a kind described into one description for each of the rule's scales.
#pragma once

#include "engine/plan.hpp"

namespace spritebake {

/// Sets `scale`, `folder` and `description`. Reports what would be past a limit, and leaves that unscaled.
std::vector<ScalePlan> split_into_scales(Description description, const Rule& rule, Diagnostics& diagnostics);

/// Passes on what was `found` at one scale, and names the scale unless the atlas has none but 1.
void report_at_scale(const Diagnostics& found, double scale, const AtlasSettings& settings, Diagnostics& diagnostics);

}  // namespace spritebake

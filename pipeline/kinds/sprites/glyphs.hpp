// Describes one font of a rule: its glyphs and its metrics, at each of the atlas's scales.
#pragma once

#include "kinds/sprites/font_plan.hpp"

namespace spritebake {

/// Runs on any thread, and throws an Error for a file that it cannot read.
Description describe_font(const FontPlan& plan, const FontFiles& files, const AtlasSettings& settings,
                          Sources& sources);

}  // namespace spritebake

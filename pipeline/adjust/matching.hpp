// The keys that choose sprites by patterns: `settings` and `exclude`.
#pragma once

#include "adjust/summary.hpp"

namespace spritebake {

void apply_settings(const Rule& rule, Draft& draft, Diagnostics& diagnostics);

/// Removes whatever matches `patterns`. A sprite is also removed if every animation that shows it matches.
void apply_exclude(Patterns& patterns, Draft& draft, Diagnostics& diagnostics);

}  // namespace spritebake

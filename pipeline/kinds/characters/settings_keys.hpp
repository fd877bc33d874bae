// The keys that set the extraction's `Settings`, in the rule and again in each of its items.
#pragma once

#include "base/json.hpp"
#include "kinds/characters/settings.hpp"

namespace spritebake::characters {

/// `settings`, changed by the keys `stand_in`, `banding` and `thresholds` of `object`. Reports each mistake.
Settings read_settings(const Json& object, Settings settings, Diagnostics& diagnostics);

}  // namespace spritebake::characters

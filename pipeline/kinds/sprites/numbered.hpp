// Animations from names that differ only in a final number: walk_1, walk_2 and walk_10 give `walk`.
#pragma once

#include <span>

#include "engine/kind.hpp"

namespace spritebake {

/// Groups that would share a name, as walk_N and walk-N do, form no animation, and get a note.
Animations numbered_animations(std::span<const NamedRecipe> sprites, int frame_ms, Diagnostics& diagnostics);

}  // namespace spritebake

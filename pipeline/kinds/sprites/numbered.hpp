// Animations from names that differ only in a number: walk_1, walk_2 and walk_10 give `walk`.
#pragma once

#include <span>

#include "sources/rule.hpp"

namespace spritebake {

/// Adds an animation for each group of numbered sprites. A group gets a note and no animation if an existing animation
/// or another group has its name, or if one of its frames exists under two file endings.
void add_numbered_animations(const Rule& rule, std::span<const NumberedSprite> sprites, int frame_ms,
                             Animations& animations, Diagnostics& diagnostics);

}  // namespace spritebake

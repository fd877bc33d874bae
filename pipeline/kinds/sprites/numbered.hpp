// Animations from names that differ only in a number: walk_1, walk_2 and walk_10 give `walk`.
#pragma once

#include <span>

#include "sources/rule.hpp"

namespace spritebake {

/// Adds them to `animations`. A group whose name is taken, by an animation that is there or by another group, forms
/// none and gets a note. So does one that has a frame under two endings.
void add_numbered_animations(const Rule& rule, std::span<const NumberedSprite> sprites, int frame_ms,
                             Animations& animations, Diagnostics& diagnostics);

}  // namespace spritebake

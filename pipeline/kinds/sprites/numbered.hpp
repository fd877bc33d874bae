// Animations from names that differ only in a number: walk_1, walk_2 and walk_10 give `walk`.
#pragma once

#include "project/rule.hpp"

namespace spritebake {

/// Adds them to the description, of whose sprites the first `count` may be grouped. A group whose name is taken, by
/// an animation that is there or by another group, forms none and gets a note.
void add_numbered_animations(const Rule& rule, size_t count, int frame_ms, Description& description,
                             Diagnostics& diagnostics);

}  // namespace spritebake

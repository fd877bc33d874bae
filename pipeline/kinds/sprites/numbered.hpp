// Animations from names that differ only in a number: walk_1, walk_2 and walk_10 give `walk`.
#pragma once

#include <span>

#include "sources/rule.hpp"

namespace spritebake {

/// Adds them to the description. Its first sprites may be grouped, and `ending_lengths` says for each of those how much
/// of its name is a file's ending, which is passed over. A group whose name is taken, by an animation that is there or
/// by another group, forms none and gets a note. So does one that has a frame under two endings.
void add_numbered_animations(const Rule& rule, std::span<const size_t> ending_lengths, int frame_ms,
                             Description& description, Diagnostics& diagnostics);

}  // namespace spritebake

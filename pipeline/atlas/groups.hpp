// The rule's `together`: which sprites must share a page.
#pragma once

#include <span>
#include <vector>

#include "atlas/layout.hpp"
#include "packing/packer.hpp"

namespace spritebake {

/// What grouping needs to know of the sprites. Each list has an entry for every sprite.
struct GroupingInput {
  std::span<const Sprite> sprites;
  /// The room that each takes, which is none for a blank one.
  std::span<const Size> boxes;
  /// The first sprite that is equal to each.
  std::span<const size_t> originals;
  const PageRules& rules;
  /// Null for a sprite that has no pin.
  std::span<const Pin* const> pins;
};

/// For each sprite a number below the count of sprites, or Boxes::no_group. Every group fits on a page, with equal
/// sprites counted once.
std::vector<size_t> group_sprites(const GroupingInput& input, const Animations& animations, Together together);

}  // namespace spritebake

// Decides which sprites must share a page, following the rule's `together` setting.
#pragma once

#include <span>
#include <vector>

#include "atlas/layout.hpp"
#include "packing/packer.hpp"

namespace spritebake {

/// What grouping needs to know of the sprites. Each list has an entry for every sprite.
struct GroupingInput {
  std::span<const Sprite> sprites;
  /// The size of each sprite's packing box. A blank sprite's box is empty.
  std::span<const Size> boxes;
  /// The index of each sprite's original, which is the first sprite that is equal to it.
  std::span<const size_t> originals;
  const PageRules& rules;
  /// Null for a sprite that has no pin.
  std::span<const Pin* const> pins;
};

/// Returns each sprite's group number, which is below the number of sprites, or Boxes::no_group.
/// Every group fits on a page, with equal sprites counted once.
std::vector<size_t> group_sprites(const GroupingInput& input, const Animations& animations, Together together);

}  // namespace spritebake

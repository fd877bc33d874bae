// Packs boxes onto as little page area as it can find.
#pragma once

#include <span>
#include <vector>

#include "atlas/skyline.hpp"

namespace spritebake {

struct PackedPage {
  /// Cropped to the boxes.
  Size size;
  std::vector<PlacedBox> boxes;
};

/// No box is empty or larger than `side` either way. Of equal boxes, earlier ones are placed first.
std::vector<PackedPage> pack_boxes(std::span<const Size> boxes, int side);

}  // namespace spritebake

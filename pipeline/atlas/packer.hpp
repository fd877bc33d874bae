// Packs boxes onto as little page area as it can find.
#pragma once

#include <span>
#include <vector>

#include "atlas/skyline.hpp"

namespace spritebake {

struct PackedPage {
  int number = 0;
  /// Cropped to the boxes.
  Size size;
  std::vector<PlacedBox> boxes;

  void add(const PlacedBox& placed) {
    boxes.push_back(placed);
    size = unite(rect_of(size), {0, 0, placed.rect.right(), placed.rect.bottom()}).size();
  }
};

/// Packs sizes[i] for each i of `boxes`, which rises. None is empty or larger than `side` either way.
std::vector<PackedPage> pack_boxes(std::span<const Size> sizes, std::span<const size_t> boxes, int side);

}  // namespace spritebake

// Packs boxes onto as little page area as it can find.
#pragma once

#include <span>
#include <vector>

#include "packing/skyline.hpp"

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
  std::vector<Rect> rectangles() const;
};

struct PageRules {
  int side = 0;
  /// Whether a box may be placed with its width and height exchanged.
  bool may_turn = false;
  /// Whether a page's sides, less `margin`, will be rounded up to powers of two.
  bool power_of_two = false;
  int margin = 0;

  /// The side that a page will have if its boxes reach this far.
  int rounded(int length) const;
};

/// Packs sizes[i] for each i of `boxes`, which rises. None is empty or larger than the side either way.
std::vector<PackedPage> pack_boxes(std::span<const Size> sizes, std::span<const size_t> boxes, const PageRules& rules);

}  // namespace spritebake

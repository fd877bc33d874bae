// Fills pages by MaxRects: each box, from the tallest, goes to the highest free place, holes included. It is tighter
// than the skyline where sizes differ widely, and its time grows with the boxes times the pages.
#pragma once

#include <span>
#include <vector>

#include "atlas/skyline.hpp"

namespace spritebake {

class GapFiller {
 public:
  /// Holds sizes[i] for each i of `boxes`, which rises. `sideways` exchanges x and y: widest first, and leftmost.
  GapFiller(std::span<const Size> sizes, std::span<const size_t> boxes, bool sideways);

  bool empty() const { return waiting_.empty(); }
  /// Takes every box that finds a place on a page of this size.
  std::vector<PlacedBox> fill(Size page);

 private:
  struct Waiting {
    size_t box;
    Size size;
  };

  std::vector<Waiting> waiting_;
  Size smallest_;
  bool sideways_;
};

}  // namespace spritebake

// The room left on a page that holds boxes at fixed places, as maximal free rectangles (Jylänki's MaxRects).
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "image/image.hpp"
#include "packing/skyline.hpp"

namespace spritebake {

class FreeSpace {
 public:
  /// Rectangles narrower or lower than `smallest` are forgotten, which keeps the list short on a full page.
  FreeSpace(Size page, Size smallest) : smallest_(smallest), free_{rect_of(page)} {}
  /// The same for a page that holds these boxes, which is much faster than occupying them one by one.
  FreeSpace(Size page, Size smallest, std::vector<Rect> boxes);

  void occupy(const Rect& box);
  /// The corner nearest the top, and then the left, at which a box of this size fits.
  std::optional<Point> highest_place(Size size) const;
  /// They overlap each other, and none lies inside another.
  const std::vector<Rect>& rectangles() const { return free_; }

 private:
  Size smallest_;
  std::vector<Rect> free_;
  /// Only so that `occupy` need not allocate.
  std::vector<Rect> parts_;
  std::vector<Rect> neighbours_;
};

// Fills pages by MaxRects: each box, from the tallest, goes to the highest free place, holes included. It is tighter
// than the skyline where sizes differ widely, and its time grows with the boxes times the pages.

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

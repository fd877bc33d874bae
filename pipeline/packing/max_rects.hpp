// The room left on a page that holds boxes at fixed places, as maximal free rectangles (Jylänki's MaxRects).
#pragma once

#include <optional>
#include <vector>

#include "image/image.hpp"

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

}  // namespace spritebake

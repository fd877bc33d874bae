// The room left on a page that holds boxes at fixed places, as maximal free rectangles (Jylänki's MaxRects).
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "image/image.hpp"
#include "packing/footprint.hpp"
#include "packing/skyline.hpp"

namespace spritebake {

/// What is to be packed. Each list has an entry for every box.
struct Boxes {
  static constexpr size_t no_group = SIZE_MAX;

  std::vector<Size> sizes;
  /// Whether it may be placed with its width and height exchanged.
  std::vector<bool> may_turn;
  /// The boxes of one group belong on one page.
  std::vector<size_t> groups;
  /// Empty unless the boxes are to be nested.
  std::vector<const Footprints*> footprints;

  size_t add(Size size, bool turns = false, size_t group = no_group) {
    sizes.push_back(size);
    may_turn.push_back(turns);
    groups.push_back(group);
    return sizes.size() - 1;
  }
};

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
// It deals in units. A unit is a whole group, or a box that is in none.

class GapFiller {
 public:
  /// Holds sizes[i] for each i of `chosen`, which rises. `groups` is as in Boxes, or empty for none.
  /// `sideways` exchanges x and y: widest first, and leftmost.
  GapFiller(std::span<const Size> sizes, std::span<const size_t> groups, std::span<const size_t> chosen, bool sideways);

  bool empty() const { return waiting_.empty(); }
  /// Takes every unit that finds a place on a page of this size, beside the rectangles that are `taken`.
  std::vector<PlacedBox> fill(Size page, std::vector<Rect> taken = {});

  /// The boxes, rising, of the first unit and of as many more from the front as stay within this area.
  std::vector<size_t> first_boxes(uint64_t area) const;
  void remove(std::span<const PlacedBox> placed);

 private:
  struct Waiting {
    size_t box;
    Size size;
    /// The lowest box of its unit, whose boxes lie in a row in `waiting_`.
    size_t unit;
  };

  std::span<const Waiting> unit_at(size_t start) const;

  std::vector<Waiting> waiting_;
  Size smallest_;
  bool sideways_;
};

}  // namespace spritebake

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
  /// Whether each box may be rotated, which exchanges its width and height.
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
  /// Starts with these boxes already on the page. This is much faster than calling `occupy` for each.
  FreeSpace(Size page, Size smallest, std::vector<Rect> boxes);

  void occupy(const Rect& box);
  /// Returns the topmost position where a box of this size fits. A tie goes to the leftmost.
  std::optional<Point> highest_place(Size size) const;
  /// The free rectangles. They may overlap, but none lies inside another.
  const std::vector<Rect>& rectangles() const { return free_; }

 private:
  Size smallest_;
  std::vector<Rect> free_;
  /// Scratch buffers, kept so that `occupy` need not allocate.
  std::vector<Rect> parts_;
  std::vector<Rect> neighbours_;
};

// Fills pages by MaxRects: each box, from the tallest, goes to the highest free place, holes included. It is tighter
// than the skyline where sizes differ widely, and its time grows with the boxes times the pages.
// It deals in units. A unit is a whole group, or a box that is in none.

class GapFiller {
 public:
  /// Queues the box sizes[i] for each i in `chosen`, which is in ascending order. `groups` is as in Boxes, or empty if
  /// there are no groups. `sideways` exchanges x and y, so that the widest box goes first, to the leftmost place.
  GapFiller(std::span<const Size> sizes, std::span<const size_t> groups, std::span<const size_t> chosen, bool sideways);

  bool empty() const { return waiting_.empty(); }
  /// Places every waiting unit that fits on a page of this size, around the `taken` rectangles.
  /// The placed units leave the queue.
  std::vector<PlacedBox> fill(Size page, std::vector<Rect> taken = {});

  /// Returns the boxes of the units at the front of the queue, in ascending order.
  /// It takes the first unit, and then more units while their total area stays within `area`.
  std::vector<size_t> first_boxes(uint64_t area) const;
  void remove(std::span<const PlacedBox> placed);

 private:
  struct Waiting {
    size_t box;
    Size size;
    /// Identifies the box's unit by the lowest box index in it. A unit's boxes are consecutive in `waiting_`.
    size_t unit;
  };

  std::span<const Waiting> unit_at(size_t start) const;

  std::vector<Waiting> waiting_;
  Size smallest_;
  bool sideways_;
};

}  // namespace spritebake

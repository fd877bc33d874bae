// Packs boxes onto as little page area as it can find.
//
// Level rows come first. They take a few milliseconds, so every bake can pack afresh and the layout has no history.
// They also keep an animation's frames side by side, within deflate's window. If rows waste over 2% of a page, MaxRects
// is tried at several widths, and wins if it saves a page or 1% of the area. That search is skipped for very many
// boxes, since its time grows faster than their count.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "packing/max_rects.hpp"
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
  /// The most that the boxes of a page may cover.
  Size room;
  /// Whether a page's sides, less `margin`, will be rounded up to powers of two.
  bool power_of_two = false;
  int margin = 0;
  /// Whether a page's shorter side will be made as long as the other.
  bool square = false;
  /// Whether a little room is given up so that pages deflate well.
  bool favours_bytes = false;
  /// If the usual packing takes more pages than this, a slower search follows. 0 for any number.
  size_t most_pages = 0;
  /// What the corners of nested boxes are multiples of. Plain boxes need no such rule, since their sides are.
  int align = 1;

  /// The side that a page will have if its boxes reach this far.
  int rounded(int length) const;
  bool holds(Size box) const { return box.w <= room.w && box.h <= room.h; }
};

/// Packs the boxes whose indices are in `chosen`, which rises. None is empty or larger than the room. A group stays on
/// one page if `pack_one_page` can pack it.
std::vector<PackedPage> pack_boxes(const Boxes& boxes, std::span<const size_t> chosen, const PageRules& rules);

/// Some way to put all the chosen boxes on one page with none turned, if it finds one.
std::optional<std::vector<PlacedBox>> pack_one_page(std::span<const Size> sizes, std::span<const size_t> chosen,
                                                    Size room);

/// The cheapest page that `fill` makes, at about `tries` widths that suit boxes of this area. None is below `widest`.
std::optional<PackedPage> best_of_widths(uint64_t area, int widest, size_t tries, const PageRules& rules,
                                         const std::function<std::optional<PackedPage>(int width)>& fill);

/// The lower, the better a packing is: by the groups that it parts, then by its pages, and then by their area.
std::tuple<size_t, size_t, uint64_t> rank_of(const Boxes& boxes, std::span<const PackedPage> pages,
                                             const PageRules& rules);

/// How many times a group goes on to another page.
size_t count_splits(const Boxes& boxes, std::span<const PackedPage> pages);

}  // namespace spritebake

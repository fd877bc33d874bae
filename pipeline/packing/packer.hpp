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
  /// The page's size, cropped to its boxes.
  Size size;
  std::vector<PlacedBox> boxes;

  void add(const PlacedBox& placed) {
    boxes.push_back(placed);
    size = unite(rect_of(size), {0, 0, placed.rect.right(), placed.rect.bottom()}).size();
  }
  std::vector<Rect> rectangles() const;
};

struct PageRules {
  /// The size of the area that a page's boxes must stay within.
  Size room;
  /// Whether a page's sides, less `margin`, will be rounded up to powers of two.
  bool power_of_two = false;
  int margin = 0;
  /// Whether a page's shorter side will be made as long as the other.
  bool square = false;
  /// Whether a little room is given up so that pages deflate well.
  bool favours_bytes = false;
  /// If the usual packing takes more pages than this, a slower search follows, unless `favours_bytes` is set.
  /// 0 means no limit.
  size_t most_pages = 0;
  /// The x and y of each nested box are multiples of this.
  /// Plain boxes need no such rule, since their sides already are.
  int align = 1;

  /// Returns the length of a page's side, after any rounding to a power of two, if its boxes extend to `length`.
  int rounded(int length) const;
  bool holds(Size box) const { return box.w <= room.w && box.h <= room.h; }
};

/// Packs the boxes whose indices are in `chosen`, which is in ascending order.
/// No box may be empty or larger than the room. A group stays on one page if `pack_one_page` can pack it.
std::vector<PackedPage> pack_boxes(const Boxes& boxes, std::span<const size_t> chosen, const PageRules& rules);

/// Tries to fit all the chosen boxes on one page without rotating any. Returns the first packing that it finds.
std::optional<std::vector<PlacedBox>> pack_one_page(std::span<const Size> sizes, std::span<const size_t> chosen,
                                                    Size room);

/// Calls `fill` at about `tries` page widths that suit boxes of this total area, and returns the cheapest page.
/// No width is below `widest`.
std::optional<PackedPage> best_of_widths(uint64_t area, int widest, size_t tries, const PageRules& rules,
                                         const std::function<std::optional<PackedPage>(int width)>& fill);

/// Ranks a packing, where lower is better: first by how often it splits a group, then by page count, then by page area.
std::tuple<size_t, size_t, uint64_t> rank_of(const Boxes& boxes, std::span<const PackedPage> pages,
                                             const PageRules& rules);

/// Counts the splits of groups across pages. A group that lies on n pages counts n - 1.
size_t count_splits(const Boxes& boxes, std::span<const PackedPage> pages);

}  // namespace spritebake

#include "atlas/bulk_filler.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "atlas/free_space.hpp"
#include "atlas/occupancy.hpp"

namespace spritebake {
namespace {

class BulkFiller {
 public:
  BulkFiller(std::span<const Size> sizes, std::span<const size_t> boxes, const PageRules& rules)
      : rules_(rules), pool_(sizes, boxes), is_placed_(sizes.size()), smallest_{rules.side, rules.side} {
    for (const size_t box : boxes) {
      smallest_ = {std::min(smallest_.w, sizes[box].w), std::min(smallest_.h, sizes[box].h)};
      widest_ = std::max(widest_, sizes[box].w);
      area_left_ += sizes[box].area();
    }
  }

  bool is_placed(size_t box) const { return is_placed_[box]; }

  /// Free rectangles overlap, so a round fills the largest ones that do not, and the next round finds what is left.
  void fill_holes(PackedPage& page) {
    constexpr int most_rounds = 4;
    for (int round = 0; round < most_rounds && !pool_.empty(); ++round) {
      std::vector<Rect> holes = FreeSpace(page.size, smallest_, page.rectangles()).rectangles();
      std::ranges::sort(holes, std::greater(), [](const Rect& hole) { return std::pair(hole.size().area(), hole); });
      const size_t count_before = page.boxes.size();
      Occupancy used;
      for (const Rect& hole : holes) {
        if (pool_.tallest_within(hole.size()) && used.try_to_add(page.number, hole)) fill(page, hole);
      }
      if (page.boxes.size() == count_before) return;
    }
  }

  /// Adds a strip on the right and then one below, aiming at a square page that holds all boxes left.
  void enlarge(PackedPage& page) {
    const auto area = static_cast<double>(page.size.area() + area_left_);
    const double height = std::clamp<double>(std::sqrt(area), page.size.h, rules_.side);
    const int width = rules_.rounded(static_cast<int>(std::clamp<double>(area / height, page.size.w, rules_.side)));
    fill(page, {page.size.w, 0, width - page.size.w, page.size.h});
    fill(page, {0, page.size.h, width, rules_.side - page.size.h});

    // What is left did not fit below. It gets strips of the full height, each about as wide as it needs.
    for (bool has_grown = true; has_grown;) {
      const int left = page.size.w;
      const auto needed = static_cast<size_t>(widest_) + area_left_ / static_cast<size_t>(rules_.side);
      fill(page, {left, 0, static_cast<int>(std::min(needed, static_cast<size_t>(rules_.side - left))), rules_.side});
      has_grown = page.size.w > left;
    }
  }

 private:
  void fill(PackedPage& page, const Rect& room) {
    if (room.empty()) return;
    for (const PlacedBox& placed : fill_page(pool_, room.size())) {
      page.add({placed.box, placed.rect.moved(room.corner())});
      is_placed_[placed.box] = true;
      area_left_ -= placed.rect.size().area();
    }
  }

  PageRules rules_;
  BoxPool pool_;
  std::vector<bool> is_placed_;
  Size smallest_;
  int widest_ = 0;
  size_t area_left_ = 0;
};

}  // namespace

std::vector<size_t> fill_in_bulk(std::span<PackedPage* const> pages, std::span<const Size> sizes,
                                 std::span<const size_t> boxes, const PageRules& rules) {
  BulkFiller filler(sizes, boxes, rules);
  for (PackedPage* page : pages) filler.fill_holes(*page);
  for (PackedPage* page : pages) {
    filler.enlarge(*page);
    filler.fill_holes(*page);
  }
  std::vector<size_t> left(boxes.begin(), boxes.end());
  std::erase_if(left, [&](size_t box) { return filler.is_placed(box); });
  return left;
}

}  // namespace spritebake

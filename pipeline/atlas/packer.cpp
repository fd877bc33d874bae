#include "atlas/packer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace spritebake {
namespace {

/// Narrower pages are tried until about this many boxes have been placed, within these bounds on the tries.
constexpr size_t search_work = 30'000;
constexpr size_t fewest_tries = 4;
constexpr size_t most_tries = 64;

PackedPage fill_and_crop(BoxPool& pool, Size room) {
  PackedPage page;
  for (const PlacedBox& placed : fill_page(pool, room)) page.add(placed);
  return page;
}

int rounded_side(int length, const PageRules& rules) {
  return rules.power_of_two
             ? static_cast<int>(std::bit_ceil(static_cast<unsigned>(length - rules.margin))) + rules.margin
             : length;
}

/// The area, and a little for the longer side, so that a square wins over a strip that is barely smaller.
size_t cost(Size used, const PageRules& rules) {
  const Size page{rounded_side(used.w, rules), rounded_side(used.h, rules)};
  const auto excess = static_cast<size_t>(std::abs(page.w - page.h));
  return page.area() + excess * excess / 64;
}

/// A page that is not full leaves a ragged last row, or is a long strip. Tries its boxes at other widths.
PackedPage reshape(PackedPage best, std::span<const Size> sizes, const PageRules& rules) {
  const int side = rules.side;
  std::vector<size_t> boxes;
  size_t area = 0;
  int widest = 0;
  for (const PlacedBox& placed : best.boxes) {
    boxes.push_back(placed.box);
    area += placed.rect.size().area();
    widest = std::max(widest, placed.rect.w);
  }
  std::sort(boxes.begin(), boxes.end());
  const BoxPool all(sizes, boxes);
  const auto square = static_cast<int>(std::sqrt(static_cast<double>(area)));
  const int least = std::max({widest, square * 2 / 3, static_cast<int>(area / static_cast<size_t>(side))});
  const int most = std::min(side, std::max(2 * square, 2 * widest));
  const auto tries = static_cast<int>(std::clamp(search_work / boxes.size(), fewest_tries, most_tries));
  for (int width = least; width <= most; width += std::max(1, (most - least) / tries)) {
    width = rounded_side(width, rules);
    BoxPool pool = all;
    PackedPage page = fill_and_crop(pool, {width, side});
    if (pool.empty() && cost(page.size, rules) < cost(best.size, rules)) best = std::move(page);
  }
  return best;
}

std::vector<PackedPage> pack_as_given(std::span<const Size> sizes, std::span<const size_t> boxes,
                                      const PageRules& rules) {
  BoxPool pool(sizes, boxes);
  std::vector<PackedPage> pages;
  while (!pool.empty()) pages.push_back(fill_and_crop(pool, {rules.side, rules.side}));
  if (!pages.empty()) pages.back() = reshape(std::move(pages.back()), sizes, rules);
  return pages;
}

std::pair<size_t, size_t> total_cost(std::span<const PackedPage> pages, const PageRules& rules) {
  size_t sum = 0;
  for (const PackedPage& page : pages) sum += cost(page.size, rules);
  return {pages.size(), sum};
}

}  // namespace

// Rows are most level when boxes lie alike, so with turning allowed all are tried standing and all lying. Neither is
// taken unless it beats turning none.
std::vector<PackedPage> pack_boxes(std::span<const Size> sizes, std::span<const size_t> boxes, const PageRules& rules) {
  std::vector<PackedPage> best = pack_as_given(sizes, boxes, rules);
  if (!rules.may_turn) return best;
  for (const bool standing : {true, false}) {
    std::vector<Size> alike(sizes.begin(), sizes.end());
    for (Size& size : alike) {
      if ((size.w > size.h) == standing) std::swap(size.w, size.h);
    }
    std::vector<PackedPage> pages = pack_as_given(alike, boxes, rules);
    if (total_cost(pages, rules) < total_cost(best, rules)) best = std::move(pages);
  }
  return best;
}

}  // namespace spritebake

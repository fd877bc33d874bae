#include "atlas/packer.hpp"

#include <algorithm>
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

/// The area, and a little for the longer side, so that a square wins over a strip that is barely smaller.
size_t cost(Size page) {
  const auto excess = static_cast<size_t>(std::abs(page.w - page.h));
  return page.area() + excess * excess / 64;
}

/// A page that is not full leaves a ragged last row, or is a long strip. Tries its boxes at other widths.
PackedPage reshape(PackedPage best, std::span<const Size> sizes, int side) {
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
    BoxPool pool = all;
    PackedPage page = fill_and_crop(pool, {width, side});
    if (pool.empty() && cost(page.size) < cost(best.size)) best = std::move(page);
  }
  return best;
}

}  // namespace

std::vector<PackedPage> pack_boxes(std::span<const Size> sizes, std::span<const size_t> boxes, int side) {
  BoxPool pool(sizes, boxes);
  std::vector<PackedPage> pages;
  while (!pool.empty()) pages.push_back(fill_and_crop(pool, {side, side}));
  if (!pages.empty()) pages.back() = reshape(std::move(pages.back()), sizes, side);
  return pages;
}

}  // namespace spritebake

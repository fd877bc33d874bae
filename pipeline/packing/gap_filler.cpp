#include "atlas/gap_filler.hpp"

#include <algorithm>
#include <climits>

#include "atlas/free_space.hpp"

namespace spritebake {

GapFiller::GapFiller(std::span<const Size> sizes, std::span<const size_t> boxes, bool sideways)
    : smallest_{INT_MAX, INT_MAX}, sideways_(sideways) {
  for (const size_t box : boxes) {
    const Size size = sideways ? turned(sizes[box]) : sizes[box];
    waiting_.push_back({box, size});
    smallest_ = {std::min(smallest_.w, size.w), std::min(smallest_.h, size.h)};
  }
  std::stable_sort(waiting_.begin(), waiting_.end(),
                   [](const Waiting& a, const Waiting& b) { return turned(a.size) > turned(b.size); });
}

std::vector<PlacedBox> GapFiller::fill(Size page) {
  std::vector<PlacedBox> placed;
  std::vector<Waiting> left;
  FreeSpace space(sideways_ ? turned(page) : page, smallest_);
  for (const Waiting& one : waiting_) {
    const std::optional<Point> at = space.highest_place(one.size);
    if (!at) {
      left.push_back(one);
      continue;
    }
    const Rect rect = rect_of(one.size, *at);
    space.occupy(rect);
    placed.push_back({one.box, sideways_ ? Rect{rect.y, rect.x, rect.h, rect.w} : rect});
  }
  waiting_ = std::move(left);
  return placed;
}

}  // namespace spritebake

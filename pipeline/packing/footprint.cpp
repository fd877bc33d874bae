#include "packing/footprint.hpp"

#include <algorithm>
#include <numeric>

namespace spritebake {

Footprint::Footprint(const Mask& ink, const Mask& cover, int ink_margin) : margin(ink_margin) {
  std::vector<Run> in_order;
  for (const Mask* mask : {&ink, &cover}) {
    const int shift = mask == &ink ? 0 : margin;
    const auto shifted = [&](int place) { return static_cast<int16_t>(place + shift); };
    mask->for_each_run([&](int y, int first, int end) {
      in_order.push_back({shifted(y), shifted(first), shifted(end), mask == &ink});
      area += static_cast<uint64_t>(end - first);
    });
  }
  area /= 2;
  // Store the runs in a scattered order.
  // A collision is found soonest if each run that is tested lies far from the runs that were tested before it.
  size_t stride = in_order.size() * 5 / 13 + 1;
  while (std::gcd(stride, in_order.size()) > 1 && !in_order.empty()) ++stride;
  runs.reserve(in_order.size());
  for (size_t index = 0; runs.size() < in_order.size(); index = (index + stride) % in_order.size())
    runs.push_back(in_order[index]);
}

NestedPage::NestedPage(Size room, int margin) : ink_(grown(rect_of(room), margin).size()), cover_(ink_) {}

bool NestedPage::is_free(const Footprint& sprite, Point at) const {
  return std::ranges::all_of(sprite.runs, [&](const Footprint::Run& run) {
    return against(run).last_set(at.y + run.y, at.x + run.first, at.x + run.end) < 0;
  });
}

std::optional<Point> NestedPage::first_free(const Footprint& sprite, const Rect& corners, int step) const {
  const auto on_grid = [&](int place) { return step == 1 ? place : (place + step - 1) / step * step; };
  const size_t count = sprite.runs.size();
  size_t index = 0;
  for (int y = on_grid(corners.y); y < corners.bottom(); y += step) {
    // Test the runs in a cycle. When a run collides, move the sprite right, past the obstacle.
    // The position is free once every run has been tested without a move.
    size_t passed = 0;
    int x = on_grid(corners.x);
    for (; x < corners.right() && passed < count; index = index + 1 < count ? index + 1 : 0) {
      const Footprint::Run& run = sprite.runs[index];
      const Mask& taken = against(run);
      ++passed;
      while (x < corners.right()) {
        const int hit = taken.last_set(y + run.y, x + run.first, x + run.end);
        if (hit < 0) break;
        x = on_grid(taken.next(y + run.y, hit, false) - run.first);
        passed = 1;
      }
    }
    if (x < corners.right()) return Point{x, y};
  }
  return std::nullopt;
}

void NestedPage::add(const Footprint& sprite, Point at) {
  for (const Footprint::Run& run : sprite.runs) {
    Mask& mask = run.is_ink ? ink_ : cover_;
    const std::span<uint64_t> row = mask.row(at.y + run.y);
    for (auto word = static_cast<size_t>(at.x + run.first) / 64; word <= static_cast<size_t>(at.x + run.end) / 64;
         ++word)
      journal_.emplace_back(&row[word], row[word]);
    mask.fill(at.y + run.y, at.x + run.first, at.x + run.end);
  }
}

void NestedPage::undo() {
  for (; !journal_.empty(); journal_.pop_back()) *journal_.back().first = journal_.back().second;
}

}  // namespace spritebake

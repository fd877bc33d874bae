#include "atlas/skyline.hpp"

#include <algorithm>

namespace spritebake {
namespace {

/// The filled part of a page, as level runs from left to right. Neighbours differ in level.
class Skyline {
 public:
  struct Run {
    int x;
    int w;
    int level;
  };

  explicit Skyline(Size page) : page_(page), runs_{{0, page.w, 0}} {}

  const Run& operator[](size_t run) const { return runs_[run]; }

  size_t lowest() const {
    const auto lower = [](const Run& a, const Run& b) { return a.level < b.level; };
    return static_cast<size_t>(std::min_element(runs_.begin(), runs_.end(), lower) - runs_.begin());
  }
  int left_wall(size_t run) const { return run == 0 ? page_.h : runs_[run - 1].level; }
  int right_wall(size_t run) const { return run + 1 == runs_.size() ? page_.h : runs_[run + 1].level; }

  /// Raises one end of a run, or all of it, by `size`. Returns the rectangle covered.
  Rect cover(size_t run, Size size, bool at_right) {
    const Run gap = runs_[run];
    const Rect rect = rect_of(size, {at_right ? gap.x + gap.w - size.w : gap.x, gap.level});
    if (size.w < gap.w) {
      runs_.insert(at(at_right ? run++ : run + 1), {at_right ? gap.x : rect.right(), gap.w - size.w, gap.level});
    }
    runs_[run] = {rect.x, rect.w, rect.bottom()};
    merge_with_next(run);
    if (run > 0) merge_with_next(run - 1);
    return rect;
  }

 private:
  std::vector<Run>::iterator at(size_t run) { return runs_.begin() + static_cast<ptrdiff_t>(run); }

  void merge_with_next(size_t run) {
    if (run + 1 == runs_.size() || runs_[run].level != runs_[run + 1].level) return;
    runs_[run].w += runs_[run + 1].w;
    runs_.erase(at(run + 1));
  }

  Size page_;
  std::vector<Run> runs_;
};

/// The tallest box that fits. But near the end of a gap, where that might leave a sliver, one that closes the gap
/// exactly and is at least half as tall.
std::optional<size_t> choose(const BoxPool& pool, Size room) {
  const std::optional<size_t> tallest = pool.tallest_within(room);
  if (!tallest) return std::nullopt;
  const Size size = pool.size(*tallest);
  if (size.w == room.w || room.w > 3 * size.w) return tallest;
  const std::optional<size_t> snug = pool.tallest_as_wide_as(room);
  if (snug && 2 * pool.size(*snug).h >= size.h) return snug;
  return tallest;
}

}  // namespace

std::vector<PlacedBox> fill_page(BoxPool& pool, Size page) {
  std::vector<PlacedBox> placed;
  Skyline skyline(page);
  while (!pool.empty()) {
    const size_t run = skyline.lowest();
    const Skyline::Run gap = skyline[run];
    if (gap.level == page.h) break;
    const int left = skyline.left_wall(run);
    const int right = skyline.right_wall(run);
    if (const std::optional<size_t> group = choose(pool, {gap.w, page.h - gap.level})) {
      // Against the higher wall, which keeps the rest of the gap beside the lower one and likelier to merge with it.
      placed.push_back({pool.take(*group), skyline.cover(run, pool.size(*group), right > left)});
    } else {
      skyline.cover(run, {gap.w, std::min(left, right) - gap.level}, false);
    }
  }
  return placed;
}

}  // namespace spritebake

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
  int lower_wall(size_t run) const {
    return std::min(run == 0 ? page_.h : runs_[run - 1].level,
                    run + 1 == runs_.size() ? page_.h : runs_[run + 1].level);
  }

  /// Raises the left end of a run, or all of it, by `size`. Returns the rectangle covered.
  Rect cover(size_t run, Size size) {
    const Run gap = runs_[run];
    const Rect rect = rect_of(size, {gap.x, gap.level});
    if (size.w < gap.w) runs_.insert(at(run + 1), {rect.right(), gap.w - size.w, gap.level});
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

/// The box for a gap whose lower wall is `depth` high, or none if the gap is better given up.
///
/// The aim is level rows. Filling every narrow gap wastes less at first, but breaks the page into columns in which an
/// animation's frames lie too far apart for deflate to see them, and the file grows by a sixth.
std::optional<size_t> choose(const BoxPool& pool, Size room, int depth) {
  const std::optional<size_t> tallest = pool.tallest_within(room);
  if (!tallest) return std::nullopt;
  const Size size = pool.size(*tallest);
  if (room.w > 3 * size.w) return tallest;
  if (depth < room.h && 5 * depth <= size.h) return std::nullopt;
  if (size.w == room.w) return tallest;
  // Near the end of a gap, a box that closes it exactly and comes nearly level with the wall.
  const int level = std::min(room.h, std::max(depth, size.h / 2));
  const std::optional<size_t> snug = pool.tallest_as_wide_as({room.w, level});
  return snug && 10 * pool.size(*snug).h >= 9 * std::min(size.h, level) ? snug : tallest;
}

}  // namespace

std::vector<PlacedBox> fill_page(BoxPool& pool, Size page) {
  std::vector<PlacedBox> placed;
  Skyline skyline(page);
  while (!pool.empty()) {
    const size_t run = skyline.lowest();
    const Skyline::Run gap = skyline[run];
    if (gap.level == page.h) break;
    const int depth = skyline.lower_wall(run) - gap.level;
    if (const std::optional<size_t> group = choose(pool, {gap.w, page.h - gap.level}, depth)) {
      placed.push_back({pool.take(*group), skyline.cover(run, pool.size(*group))});
    } else {
      skyline.cover(run, {gap.w, depth});
    }
  }
  return placed;
}

}  // namespace spritebake

#include "packing/skyline.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

namespace spritebake {

BoxPool::BoxPool(std::span<const Size> sizes, std::span<const size_t> boxes) {
  // Of equal height, in the order given: that puts an animation's frames side by side, where they deflate well.
  std::vector<size_t> order(boxes.begin(), boxes.end());
  std::sort(order.begin(), order.end(),
            [&](size_t a, size_t b) { return std::tie(sizes[b].h, a) < std::tie(sizes[a].h, b); });
  for (const size_t box : order) {
    if (groups_.empty() || groups_.back().size != sizes[box]) groups_.push_back({sizes[box]});
    groups_.back().boxes.push_back(box);
  }
  leaves_ = std::bit_ceil(groups_.size() + 1);
  narrowest_.assign(2 * leaves_, none);
  for (size_t group = groups_.size(); group-- > 0;) {
    const int width = size(group).w;
    set_leaf(group, width);
    by_width_.resize(std::max(by_width_.size(), static_cast<size_t>(width) + 1));
    by_width_[static_cast<size_t>(width)].push_back(group);
  }
}

void BoxPool::set_leaf(size_t group, int width) {
  size_t node = leaves_ + group;
  narrowest_[node] = width;
  for (node /= 2; node > 0; node /= 2) narrowest_[node] = std::min(narrowest_[2 * node], narrowest_[2 * node + 1]);
}

std::optional<size_t> BoxPool::tallest_within(Size room) const {
  const auto low_enough =
      std::partition_point(groups_.begin(), groups_.end(), [&](const Group& group) { return group.size.h > room.h; });
  // Move right, and up where possible, to the first subtree with a box narrow enough; then down to its first such leaf.
  size_t node = leaves_ + static_cast<size_t>(low_enough - groups_.begin());
  while (narrowest_[node] > room.w) {
    while (node % 2 == 1) node /= 2;
    if (node++ == 0) return std::nullopt;
  }
  while (node < leaves_) node = narrowest_[2 * node] <= room.w ? 2 * node : 2 * node + 1;
  return node - leaves_;
}

std::optional<size_t> BoxPool::tallest_as_wide_as(Size room) const {
  if (static_cast<size_t>(room.w) >= by_width_.size()) return std::nullopt;
  const std::vector<size_t>& groups = by_width_[static_cast<size_t>(room.w)];
  const auto too_tall =
      std::partition_point(groups.begin(), groups.end(), [&](size_t group) { return size(group).h <= room.h; });
  if (too_tall == groups.begin()) return std::nullopt;
  return *(too_tall - 1);
}

size_t BoxPool::take(size_t group) {
  Group& from = groups_[group];
  if (++from.taken == from.boxes.size()) {
    set_leaf(group, none);
    std::erase(by_width_[static_cast<size_t>(from.size.w)], group);
  }
  return from.boxes[from.taken - 1];
}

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

#include "atlas/box_pool.hpp"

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

}  // namespace spritebake

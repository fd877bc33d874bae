// Fills one page by the best-fit method of Burke, Kendall and Whitwell: find the lowest gap in the skyline of what has
// been placed, and put the box that suits it best there, or give the gap up if none does.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "image/image.hpp"

namespace spritebake {

// The boxes that still need a place, arranged to answer "which is the best one for this gap?" in logarithmic time.

class BoxPool {
 public:
  /// The pool deals in runs of boxes of one size, so that many equal tiles cost little. Groups are numbered from the
  /// tallest.
  struct Group {
    Size size;
    /// Indices into the sizes given, rising. The first `taken` of them are gone.
    std::vector<size_t> boxes;
    size_t taken = 0;
  };

  /// Holds the boxes sizes[i] for each i of `boxes`, which rises.
  BoxPool(std::span<const Size> sizes, std::span<const size_t> boxes);

  bool empty() const { return narrowest_[1] == none; }
  Size size(size_t group) const { return groups_[group].size; }

  /// The tallest group that has a box left which fits `room`; of equally tall ones, the first.
  std::optional<size_t> tallest_within(Size room) const;
  /// The same, among groups of exactly `room`'s width.
  std::optional<size_t> tallest_as_wide_as(Size room) const;
  /// Removes a box from the group and returns its index.
  size_t take(size_t group);

 private:
  static constexpr int none = 1 << 30;

  void set_leaf(size_t group, int width);

  std::vector<Group> groups_;
  /// A binary tree over the groups: each node has the least width of the boxes left under it.
  std::vector<int> narrowest_;
  size_t leaves_ = 1;
  /// For each width, its groups that have boxes left, from the shortest.
  std::vector<std::vector<size_t>> by_width_;
};

struct PlacedBox {
  size_t box = 0;
  Rect rect;
};

/// Takes boxes from the pool until none fits a page of this size.
std::vector<PlacedBox> fill_page(BoxPool& pool, Size page);

}  // namespace spritebake

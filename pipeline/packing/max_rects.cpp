#include "packing/max_rects.hpp"

#include <algorithm>
#include <climits>
#include <tuple>
#include <unordered_map>
#include <utility>

namespace spritebake {
namespace {

bool encloses(const Rect& outer, const Rect& inner) {
  return outer.x <= inner.x && outer.y <= inner.y && outer.right() >= inner.right() && outer.bottom() >= inner.bottom();
}

bool touches(const Rect& a, const Rect& b) {
  return a.x <= b.right() && b.x <= a.right() && a.y <= b.bottom() && b.y <= a.bottom();
}

/// Rejects boxes that cannot fit in constant time, by keeping the width of the widest gap for each height.
/// Free space only shrinks, so a stale table errs only towards "may fit".
class WidestGaps {
 public:
  WidestGaps(const FreeSpace& space, int page_height) : by_height_(static_cast<size_t>(page_height) + 1) {
    for (const Rect& room : space.rectangles()) {
      int& widest = by_height_[static_cast<size_t>(room.h)];
      widest = std::max(widest, room.w);
    }
    for (size_t h = by_height_.size() - 1; h-- > 0;) by_height_[h] = std::max(by_height_[h], by_height_[h + 1]);
  }

  bool may_hold(Size box) const {
    return box.h < std::ssize(by_height_) && box.w <= by_height_[static_cast<size_t>(box.h)];
  }

 private:
  std::vector<int> by_height_;
};

}  // namespace

// The boxes are taken from the top down. A free rectangle that ends above one box touches no later box, so it is set
// aside, and `occupy` looks only at those along the current row.
FreeSpace::FreeSpace(Size page, Size smallest, std::vector<Rect> boxes) : FreeSpace(page, smallest) {
  std::ranges::sort(boxes, {}, [](const Rect& box) { return std::pair(box.y, box.x); });
  std::vector<Rect> finished;
  int row = 0;
  for (const Rect& box : boxes) {
    if (box.y > row) {
      row = box.y;
      const auto above =
          std::partition(free_.begin(), free_.end(), [&](const Rect& room) { return room.bottom() >= row; });
      finished.insert(finished.end(), above, free_.end());
      free_.erase(above, free_.end());
    }
    occupy(box);
  }
  free_.insert(free_.end(), finished.begin(), finished.end());
}

void FreeSpace::occupy(const Rect& box) {
  parts_.clear();
  neighbours_.clear();
  std::erase_if(free_, [&](const Rect& room) {
    if (!touches(room, box)) return false;
    if (intersect(room, box).empty()) {
      neighbours_.push_back(room);
      return false;
    }
    for (const Rect& part : {Rect{room.x, room.y, box.x - room.x, room.h}, Rect{room.x, room.y, room.w, box.y - room.y},
                             Rect{box.right(), room.y, room.right() - box.right(), room.h},
                             Rect{room.x, box.bottom(), room.w, room.bottom() - box.bottom()}}) {
      if (part.w >= smallest_.w && part.h >= smallest_.h) parts_.push_back(part);
    }
    return true;
  });
  // Keep only the maximal parts.
  // Each part touches the box, so only a free rectangle that also touches the box, or a larger part, can enclose it.
  std::sort(parts_.begin(), parts_.end(),
            [](const Rect& a, const Rect& b) { return std::pair(a.size().area(), a) > std::pair(b.size().area(), b); });
  for (const Rect& part : parts_) {
    if (std::any_of(neighbours_.begin(), neighbours_.end(), [&](const Rect& room) { return encloses(room, part); })) {
      continue;
    }
    neighbours_.push_back(part);
    free_.push_back(part);
  }
}

std::optional<Point> FreeSpace::highest_place(Size size) const {
  const Rect* best = nullptr;
  for (const Rect& room : free_) {
    if (room.w < size.w || room.h < size.h) continue;
    if (best == nullptr || std::pair(room.y, room.x) < std::pair(best->y, best->x)) best = &room;
  }
  return best == nullptr ? std::nullopt : std::optional(best->corner());
}

GapFiller::GapFiller(std::span<const Size> sizes, std::span<const size_t> groups, std::span<const size_t> chosen,
                     bool sideways)
    : smallest_{INT_MAX, INT_MAX}, sideways_(sideways) {
  std::unordered_map<size_t, size_t> unit_of_group;
  // For each unit, the height and then the width of its tallest box.
  std::vector<Size> tallest(sizes.size());
  for (const size_t box : chosen) {
    const Size size = sideways ? turned(sizes[box]) : sizes[box];
    const bool is_alone = groups.empty() || groups[box] == Boxes::no_group;
    const size_t unit = is_alone ? box : unit_of_group.emplace(groups[box], box).first->second;
    waiting_.push_back({box, size, unit});
    tallest[unit] = std::max(tallest[unit], turned(size));
    smallest_ = {std::min(smallest_.w, size.w), std::min(smallest_.h, size.h)};
  }
  std::sort(waiting_.begin(), waiting_.end(), [&](const Waiting& a, const Waiting& b) {
    return std::tie(tallest[b.unit], a.unit, b.size.h, a.box) < std::tie(tallest[a.unit], b.unit, a.size.h, b.box);
  });
}

std::span<const GapFiller::Waiting> GapFiller::unit_at(size_t start) const {
  size_t end = start + 1;
  while (end < waiting_.size() && waiting_[end].unit == waiting_[start].unit) ++end;
  return std::span(waiting_).subspan(start, end - start);
}

std::vector<PlacedBox> GapFiller::fill(Size page, std::vector<Rect> taken) {
  const auto oriented = [&](const Rect& rect) { return sideways_ ? Rect{rect.y, rect.x, rect.h, rect.w} : rect; };
  page = oriented(rect_of(page)).size();
  std::ranges::transform(taken, taken.begin(), oriented);
  FreeSpace space(page, smallest_, std::move(taken));
  WidestGaps gaps(space, page.h);
  std::vector<PlacedBox> placed;
  const auto place = [&](const Waiting& one) {
    const std::optional<Point> at = space.highest_place(one.size);
    if (!at) return false;
    space.occupy(rect_of(one.size, *at));
    placed.push_back({one.box, oriented(rect_of(one.size, *at))});
    return true;
  };

  // A group that fails halfway is costly to undo, so after this many the page takes only single boxes.
  int failures_left = 64;
  const auto place_whole = [&](std::span<const Waiting> unit) {
    if (!std::ranges::all_of(unit, [&](const Waiting& one) { return gaps.may_hold(one.size); })) return false;
    if (unit.size() == 1 && place(unit.front())) return true;
    if (unit.size() > 1) {
      if (failures_left == 0) return false;
      FreeSpace before = space;
      const size_t count = placed.size();
      if (std::ranges::all_of(unit, place)) return true;
      space = std::move(before);
      placed.resize(count);
      --failures_left;
    }
    gaps = WidestGaps(space, page.h);
    return false;
  };
  std::vector<Waiting> left;
  for (size_t start = 0; start < waiting_.size();) {
    const std::span<const Waiting> unit = unit_at(start);
    if (!place_whole(unit)) left.insert(left.end(), unit.begin(), unit.end());
    start += unit.size();
  }
  waiting_ = std::move(left);
  return placed;
}

std::vector<size_t> GapFiller::first_boxes(uint64_t area) const {
  std::vector<size_t> boxes;
  for (uint64_t sum = 0; boxes.size() < waiting_.size();) {
    const std::span<const Waiting> unit = unit_at(boxes.size());
    for (const Waiting& one : unit) sum += one.size.area();
    if (sum > area && !boxes.empty()) break;
    for (const Waiting& one : unit) boxes.push_back(one.box);
  }
  std::ranges::sort(boxes);
  return boxes;
}

void GapFiller::remove(std::span<const PlacedBox> placed) {
  size_t count = 0;
  for (const PlacedBox& one : placed) count = std::max(count, one.box + 1);
  std::vector<bool> is_gone(count);
  for (const PlacedBox& one : placed) is_gone[one.box] = true;
  std::erase_if(waiting_, [&](const Waiting& one) { return one.box < count && is_gone[one.box]; });
}

}  // namespace spritebake

#include "packing/max_rects.hpp"

#include <algorithm>
#include <climits>
#include <utility>

namespace spritebake {
namespace {

bool encloses(const Rect& outer, const Rect& inner) {
  return outer.x <= inner.x && outer.y <= inner.y && outer.right() >= inner.right() && outer.bottom() >= inner.bottom();
}

bool touches(const Rect& a, const Rect& b) {
  return a.x <= b.right() && b.x <= a.right() && a.y <= b.bottom() && b.y <= a.bottom();
}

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
  // A part touches the box, so only a neighbour of the box or a larger part can enclose it.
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

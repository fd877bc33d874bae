#include "atlas/free_space.hpp"

#include <algorithm>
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

}  // namespace spritebake

#include "atlas/free_space.hpp"

#include <algorithm>

namespace spritebake {
namespace {

bool encloses(const Rect& outer, const Rect& inner) {
  return outer.x <= inner.x && outer.y <= inner.y && outer.right() >= inner.right() && outer.bottom() >= inner.bottom();
}

}  // namespace

void FreeSpace::occupy(const Rect& box) {
  std::vector<Rect> parts;
  std::erase_if(free_, [&](const Rect& room) {
    if (intersect(room, box).empty()) return false;
    for (const Rect& part : {Rect{room.x, room.y, box.x - room.x, room.h}, Rect{room.x, room.y, room.w, box.y - room.y},
                             Rect{box.right(), room.y, room.right() - box.right(), room.h},
                             Rect{room.x, box.bottom(), room.w, room.bottom() - box.bottom()}}) {
      if (part.w >= smallest_.w && part.h >= smallest_.h) parts.push_back(part);
    }
    return true;
  });
  // From the largest, so that a part can only lie inside one that is in the list already.
  std::sort(parts.begin(), parts.end(),
            [](const Rect& a, const Rect& b) { return std::pair(a.size().area(), a) > std::pair(b.size().area(), b); });
  for (const Rect& part : parts) {
    if (std::none_of(free_.begin(), free_.end(), [&](const Rect& room) { return encloses(room, part); })) {
      free_.push_back(part);
    }
  }
}

}  // namespace spritebake

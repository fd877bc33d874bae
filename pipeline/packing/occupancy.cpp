#include "atlas/occupancy.hpp"

#include <algorithm>

namespace spritebake {

bool Occupancy::try_to_add(int page, const Rect& box) {
  std::vector<std::vector<Rect>*> touched;
  for (int row = box.y / square; row * square < box.bottom(); ++row) {
    for (int column = box.x / square; column * square < box.right(); ++column) {
      std::vector<Rect>& near = squares_[int64_t{page} << 32 | row << 16 | column];
      const auto overlaps = [&](const Rect& other) { return !intersect(box, other).empty(); };
      if (std::any_of(near.begin(), near.end(), overlaps)) return false;
      touched.push_back(&near);
    }
  }
  for (std::vector<Rect>* near : touched) near->push_back(box);
  return true;
}

}  // namespace spritebake

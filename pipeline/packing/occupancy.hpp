// Rectangles on pages that must not overlap. They are kept by the squares of a coarse grid that they touch, so that a
// new one is tested against its neighbours only.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "image/image.hpp"

namespace spritebake {

class Occupancy {
 public:
  /// Adds the rectangle unless it overlaps one that was added to that page, and returns whether it did.
  bool try_to_add(int page, const Rect& box);

 private:
  static constexpr int square = 64;
  std::unordered_map<int64_t, std::vector<Rect>> squares_;
};

}  // namespace spritebake

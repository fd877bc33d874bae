// One frame of an item after it has been lifted off the body.
#pragma once

#include "kinds/characters/grid.hpp"

namespace spritebake::characters {

/// One pixel: a shade, a fixed colour or nothing.
struct Mark {
  /// 1 to 4 for a shade, else 0.
  uint8_t band = 0;
  /// Clear unless the pixel is fixed.
  Rgba fixed = clear_pixel;

  bool is_shade() const { return band != 0; }
  bool is_fixed() const { return fixed.a != 0; }
  bool is_empty() const { return !is_shade() && !is_fixed(); }
};

using ItemFrame = Grid<Mark>;

/// The pixels that are not empty, in reading order.
inline Points marked_points(const ItemFrame& frame) {
  Points points;
  for (int y = 0; y < frame.size().h; ++y) {
    for (int x = 0; x < frame.size().w; ++x) {
      if (!frame[{x, y}].is_empty()) points.push_back({x, y});
    }
  }
  return points;
}

}  // namespace spritebake::characters

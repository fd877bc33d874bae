// An item's frames after they are lifted off the body, and what makes them agree with each other.
#pragma once

#include <span>
#include <vector>

#include "extraction/grid.hpp"
#include "extraction/sheet.hpp"

namespace spritebake::extraction {

// One frame of an item after it has been lifted off the body.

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

// Takes the flicker out of an item by comparing the frames of each direction.
//
// Frames that show the same picture but for the bob of the walk, as with a hat or hair, are noisy copies of it: these
// twins vote on each pixel. A frame in which the item bends with the body has no twins. It only gets back a band that
// its palette merged into the next, where most of the other frames have that band.

/// `poses` matches `frames`. Every fixed colour of the result is one of those in `frames`.
std::vector<ItemFrame> steadied(std::span<const ItemFrame> frames, std::span<const Pose> poses);

// Gives an item's leather, buttons and outline the same colours in every frame and direction.
//
// Each frame comes back in its own light and palette, so one colour of the artist's becomes a cloud of near ones.
// Colours that one frame shows side by side are different shades, however near they are, and stay apart.

/// Replaces each fixed colour by the commonest of its cloud.
void unify_fixed_colors(std::span<ItemFrame> frames);

}  // namespace spritebake::extraction

// Finds the few shades in which an item was drawn, and which of them each colour of each frame is.
//
// Every frame has its own brightness, and every request its own palette, so the frames' lightness cannot simply be
// added: the gap between two palettes' colours would pass for the gap between two shades. But colours that one frame
// shows side by side are different shades. So a frame with the usual number of colours is taken as a model, every frame
// is lined up with it by lightness and area, and the model moves to the mean of what was matched.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "extraction/lightness.hpp"
#include "extraction/sheet.hpp"

namespace spritebake::extraction {

/// Pixels of nearly one lightness.
struct Peak {
  int level = 0;
  int64_t area = 0;
  /// The level of its darkest pixel.
  int first_level = 0;
  /// In a frame, the shade that it is.
  size_t shade = 0;
};

struct TrackedShades {
  /// From dark to light, with their areas in all frames.
  std::vector<Peak> shades;
  /// Each frame's own, from dark to light.
  std::vector<std::vector<Peak>> frames;

  /// The level in a frame from which on its pixels are shades at `level` or lighter.
  int level_in(size_t frame, int level) const;
};

/// Absent if the item is shaded smoothly or has one shade only, or if all frames share one palette and so can be added.
/// Two shades that a whole direction has in one colour count as one, since no other frame shows where they part there.
std::optional<TrackedShades> track_shades(std::span<const Histogram> frames, std::span<const Pose> poses);

}  // namespace spritebake::extraction

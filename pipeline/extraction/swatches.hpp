// Reduces a body's colours to a short list, so that each has enough pixels to tell where it belongs.
#pragma once

#include <span>
#include <vector>

#include "kinds/characters/grid.hpp"

namespace spritebake::characters {

struct Swatches {
  std::vector<Rgba> colors;
  /// For each frame, each visible pixel's index in `colors`.
  std::vector<Grid<uint16_t>> frames;
};

/// Clean pixel art keeps every colour as it is. In noisy art, colours gather around the most common ones.
Swatches find_swatches(std::span<const Image> frames);

}  // namespace spritebake::characters

// Replaces listed colours.
#pragma once

#include <span>

#include "image/image.hpp"

namespace spritebake {

struct ColorSwap {
  Rgba from;
  Rgba to;
};

enum class Match : uint8_t {
  /// Visible pixels of that red, green and blue. They keep their alpha.
  rgb,
  /// Pixels that are equal in all four channels. All four are replaced.
  rgba,
};

/// Applies all swaps at once: none sees another's result, and of two for one colour the later wins. `out` has the
/// length of `source`, and may be it.
void recolor_pixels(std::span<Rgba> out, std::span<const Rgba> source, std::span<const ColorSwap> swaps, Match match);

}  // namespace spritebake

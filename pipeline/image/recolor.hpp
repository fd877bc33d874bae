// Kernels that replace colours: by a list, or by mapping lightness onto a gradient.
#pragma once

#include <span>

#include "image/image.hpp"

namespace spritebake {

// Replaces listed colours.

struct ColorSwap {
  Rgba from;
  Rgba to;
};

enum class Match : uint8_t {
  /// Visible pixels of that red, green and blue. Their alpha is multiplied by the new colour's, and rounded.
  rgb,
  /// Pixels that are equal in all four channels. All four are replaced.
  rgba,
};

/// Applies all swaps at once: none sees another's result, and of two for one colour the later wins. `out` has the
/// length of `source`, and may be it.
void recolor_pixels(std::span<Rgba> out, std::span<const Rgba> source, std::span<const ColorSwap> swaps, Match match);

/// Black becomes the first of `colors` and white the last, with the others spaced evenly between. Lightness is
/// (77 r + 150 g + 29 b + 128) >> 8, so a grey's is its value. Alpha is multiplied by the gradient's. `colors` is not
/// empty.
void ramp_pixels(std::span<Rgba> pixels, std::span<const Rgba> colors);

}  // namespace spritebake

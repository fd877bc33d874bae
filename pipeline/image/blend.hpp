// Blend kernels, in Highway with run-time dispatch. They use integers only, so every processor gives the same bytes.
//
// Below, s and d are a colour channel of the source and the target, sa and da their alphas, `/` floors.
#pragma once

#include <cstdint>
#include <span>

#include "image/image.hpp"

namespace spritebake {

enum class Blend : uint8_t {
  /// The source wherever sa > 0.
  replace,

  // The arithmetic of pygame. It reads colour under alpha 0, and only `pygame_over` heeds opacity.
  /// sa = sa * opacity / 255. Then s where da == 0, else d + (((s - d) * sa + s) >> 8); alpha sa + da - sa * da / 255.
  pygame_over,
  /// (d * s + 255) >> 8 on all four channels.
  pygame_mask,
  /// (d * s + 255) >> 8 on the colours; da is kept.
  pygame_multiply,
  /// Saturating, on the colours; da is kept.
  pygame_add,
  pygame_subtract,
  /// On all four channels.
  pygame_min,

  // pygame's rounding, with the effect faded by a weight w: s becomes 255 - (255 - s) * w / 255.
  /// `pygame_mask` with w = opacity.
  faded_mask,
  /// `pygame_multiply` with w = sa * opacity / 255.
  weighted_multiply,

  // Exact straight alpha. Every product a * b is (a * b + 127) / 255, and sa is first multiplied by the opacity.
  /// With ws = sa * 255, wd = da * (255 - sa) and W = ws + wd: (s * ws + d * wd) / W and alpha W / 255, both rounded.
  over,
  /// `over`, once s has moved by da / 255 of the way to the mode's usual function of s and d.
  multiply,
  screen,
  overlay,
  add,
  subtract,
  darken,
  lighten,
  /// Takes from da the share (255 - sa) * opacity, for which sa is not faded first.
  mask,
  /// Takes from da the share sa.
  erase,
};

/// Whether a pixel of 0,0,0,0 in the source leaves the target as it was, so that only the source's box need be drawn.
bool ignores_clear_source(Blend mode);

/// Blends `source` onto `target`. Both have the same length.
void blend_pixels(std::span<Rgba> target, std::span<const Rgba> source, Blend mode, uint8_t opacity);

enum class Rounding : uint8_t {
  pygame,  ///< (c * t + 255) >> 8
  exact,   ///< (c * t + 127) / 255
};

/// Multiplies all four channels of `source` by `color`. `out` has the same length, and may be `source`.
void tint_pixels(std::span<Rgba> out, std::span<const Rgba> source, Rgba color, Rounding rounding);

}  // namespace spritebake

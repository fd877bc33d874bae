// The blend modes of painting programs. image/blend.hpp has a smaller set.
#pragma once

#include <span>

#include "image/image.hpp"

namespace spritebake {

/// Up to `divide`, these are in the order of Aseprite's numbers.
enum class MixMode : uint8_t {
  normal,
  multiply,
  screen,
  overlay,
  darken,
  lighten,
  color_dodge,
  color_burn,
  hard_light,
  soft_light,
  difference,
  exclusion,
  hue,
  saturation,
  color,
  luminosity,
  addition,
  subtract,
  divide,
  linear_burn,
  linear_light,
  pin_light,
};

/// a * b / 255, rounded. `a` may be negative.
constexpr int times(int a, int b) {
  const int product = a * b + 128;
  return (product + (product >> 8)) >> 8;
}

/// Whether the mode works on whole colours rather than on each channel.
constexpr bool needs_color(MixMode mode) { return mode >= MixMode::hue && mode <= MixMode::luminosity; }

/// Applies the mode's blend function to the two colours. The result has the alpha of `source`.
Rgba mixed_color(Rgba backdrop, Rgba source, MixMode mode);
/// Interpolates the colour from `from` to `to` by `share` / 255. The result has the alpha of `from`.
Rgba moved_towards(Rgba from, Rgba to, int share);

/// Blends `source` onto `target` with Aseprite's rounding, and with its treatment of a translucent backdrop.
/// Both spans have the same length, and `opacity` is from 0 to 255.
void mix_as_aseprite(std::span<Rgba> target, std::span<const Rgba> source, MixMode mode, int opacity);

}  // namespace spritebake

// The blend modes of painting programs, which are more than those of image/blend.hpp.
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

/// The mode's function of a backdrop and a source, with the alpha of the source.
Rgba mixed_color(Rgba backdrop, Rgba source, MixMode mode);
/// Moves the colour by `share` / 255 of the way, and keeps the alpha.
Rgba moved_towards(Rgba from, Rgba to, int share);

/// Blends `source` onto `target` with Aseprite's rounding, and with its treatment of a half-clear backdrop. Both have
/// the same length, and `opacity` is from 0 to 255.
void mix_as_aseprite(std::span<Rgba> target, std::span<const Rgba> source, MixMode mode, int opacity);

}  // namespace spritebake

// Aseprite's blend modes. They round, and treat a half-clear backdrop, otherwise than those of image/blend.hpp, and a
// sprite should look as it does in the editor.
#pragma once

#include "image/image.hpp"

namespace spritebake::aseprite {

/// In the order of the file's numbers.
enum class Mode : uint8_t {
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
};

/// a * b / 255, rounded. `a` may be negative.
constexpr int scaled(int a, int b) {
  const int product = a * b + 128;
  return (product + (product >> 8)) >> 8;
}

/// Whether the mode works on whole colours rather than on each channel.
constexpr bool needs_color(Mode mode) { return mode >= Mode::hue && mode <= Mode::luminosity; }

/// Blends `source` onto `target`. Both have the same length, and `opacity` is from 0 to 255.
void mix_pixels(std::span<Rgba> target, std::span<const Rgba> source, Mode mode, int opacity);

}  // namespace spritebake::aseprite

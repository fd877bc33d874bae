// Maps lightness onto a gradient.
#pragma once

#include <span>

#include "image/image.hpp"

namespace spritebake {

/// Black becomes the first of `colors` and white the last, with the others spaced evenly between. Lightness is
/// (77 r + 150 g + 29 b + 128) >> 8, so a grey's is its value. Alpha is multiplied by the gradient's. `colors` is not
/// empty.
void ramp_pixels(std::span<Rgba> pixels, std::span<const Rgba> colors);

}  // namespace spritebake

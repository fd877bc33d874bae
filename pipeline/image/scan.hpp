// Kernels that look for visible pixels.
#pragma once

#include <span>

#include "image/image.hpp"

namespace spritebake {

/// The smallest rectangle around the pixels of `area` whose alpha is not 0; all zero if there are none.
/// `area` lies inside the image.
Rect visible_box(const Image& image, const Rect& area);

/// Makes every pixel whose alpha is 0 into 0,0,0,0.
void clear_hidden(std::span<Rgba> pixels);

}  // namespace spritebake

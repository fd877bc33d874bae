// The blend modes of `Blend` that round exactly. They divide by a value of each pixel, so they are plain loops.
#pragma once

#include "image/blend.hpp"

namespace spritebake {

/// `blend_pixels`, for a mode from `Blend::over` on.
void composite_pixels(std::span<Rgba> target, std::span<const Rgba> source, Blend mode, uint8_t opacity);

}  // namespace spritebake

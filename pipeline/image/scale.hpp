// Resampling, in integers only, so that every machine gives the same pixels.
#pragma once

#include "image/patch.hpp"

namespace spritebake {

/// `smooth_data` is like `smooth`, but filters each channel independently.
/// It is for images whose alpha is not coverage.
enum class ScaleFilter : uint8_t { nearest, smooth, smooth_data };

/// Resamples the image to `size`. Neither size may be empty or past the limits of an image.
///
/// `nearest` takes the pixel under each new pixel's centre, and on a boundary the one to the right or below. `smooth`
/// averages the covered area along an axis that shrinks, and is linear between centres along one that grows. It weights
/// colours by their alpha, and rounds once, halves up.
Image resampled(const Image& image, Size size, ScaleFilter filter);

/// Stretches `data` smoothly, with all four of its channels weighted by the alpha of `coverage`, which has the same
/// size. Where the stretched coverage is clear, the result is that of `smooth_data`.
Image resampled_under(const Image& coverage, const Image& data, Size size);

/// Returns a lower bound on the size of the visible part of `resampled(image, size, filter)`, without resampling.
/// `size` must be at least the patch's size on both axes. The bound is exact for the nearest filter.
Size least_visible_size(const Patch& image, Size size, ScaleFilter filter);

}  // namespace spritebake

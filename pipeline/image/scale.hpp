// Resampling, in integers only, so that every machine gives the same pixels.
#pragma once

#include "image/patch.hpp"

namespace spritebake {

/// `smooth_data` is `smooth` with each channel on its own, for pixels whose alpha is no coverage.
enum class ScaleFilter : uint8_t { nearest, smooth, smooth_data };

/// The image stretched to `size`. Neither is empty or past the limits of an image.
///
/// `nearest` takes the pixel under each new pixel's centre, and on a boundary the one to the right or below. `smooth`
/// averages the covered area along an axis that shrinks, and is linear between centres along one that grows. It weights
/// colours by their alpha, and rounds once, halves up.
Image resampled(const Image& image, Size size, ScaleFilter filter);

/// Stretches `data` smoothly, with all four of its channels weighted by the alpha of `coverage`, which has the same
/// size. Where the stretched coverage is clear, the result is that of `smooth_data`.
Image resampled_under(const Image& coverage, const Image& data, Size size);

/// A size that the visible part of `resampled(image, size, filter)` is sure to reach, found without making that image.
/// `size` is no smaller than the patch on either axis. The answer is exact for the nearest filter.
Size least_visible_size(const Patch& image, Size size, ScaleFilter filter);

}  // namespace spritebake

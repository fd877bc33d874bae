// Detects files that look visibly different in a colour-managed viewer than when their values are shown as sRGB.
//
// A profile is judged by its primaries and curves, so every variant of the sRGB profile passes, and so does gamma 2.2.
// A damaged profile passes too, since viewers ignore it. Neither function throws an Error.
#pragma once

#include <string>
#include <string_view>

namespace spritebake {

/// Returns an empty string if the file passes.
/// Otherwise returns a phrase that names the cause, such as `the colour profile "Display P3"` or `a gamma of 1.0
/// (linear light)`. It reads the metadata of PNG, JPEG, WebP and BMP files, and decodes no pixels.
std::string unusual_colors(std::string_view file);

/// Like `unusual_colors`, for the bytes of an ICC profile.
std::string unusual_icc_profile(std::string_view profile);

}  // namespace spritebake

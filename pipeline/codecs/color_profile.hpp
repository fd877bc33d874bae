// Tells whether a viewer that manages colour would show a file's stored values visibly otherwise than as sRGB.
//
// A profile is judged by its primaries and curves, so every spelling of sRGB passes, and so does a gamma of 2.2.
// A damaged profile passes too, since viewers ignore it. Neither function throws an Error.
#pragma once

#include <string>
#include <string_view>

namespace spritebake {

/// Empty, or a phrase that names the cause: `the colour profile "Display P3"`, `a gamma of 1.0 (linear light)`.
/// It reads PNG, JPEG, WebP and BMP files, and none of their pixels.
std::string unusual_colors(std::string_view file);

/// The same for the bytes of an ICC profile.
std::string unusual_icc_profile(std::string_view profile);

}  // namespace spritebake

// Reads PNG files of every valid flavour, through lodepng with libdeflate as its zlib.
#pragma once

#include <string>
#include <string_view>

#include "image/image.hpp"

namespace spritebake {

/// Stored values are used as they are: gamma and ICC chunks are ignored, and 16 bits become the high byte.
/// Throws an Error, with no position, that says what is wrong with the file or what it is instead.
Image decode_png(std::string_view file);

std::string lodepng_version();

}  // namespace spritebake

// Reads PNG files of every valid flavour, through lodepng with libdeflate as its zlib.
#pragma once

#include <string>
#include <string_view>

#include "image/image.hpp"

namespace spritebake {

/// A page may be as large as `max_size` allows, which is more pixels than a source may have.
enum class ImageLimit : uint8_t { source, page };

/// Stored values are used as they are: gamma and ICC chunks are ignored, and 16 bits become the high byte.
/// Throws an Error, with no position, that says what is wrong with the file or what it is instead.
Image decode_png(std::string_view file, ImageLimit limit = ImageLimit::source);

/// The size in the header of a file that starts with these bytes, or 0x0 if it is no PNG file within the limits.
Size declared_png_size(std::string_view start);

std::string lodepng_version();

}  // namespace spritebake

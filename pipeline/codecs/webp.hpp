// Lossless WebP files, through libwebp.
#pragma once

#include <string>
#include <string_view>

#include "image/png_writer.hpp"

namespace spritebake {

/// The longest side that the format allows.
constexpr int webp_side = 16383;

/// Keeps every pixel as it is, colour under alpha 0 included. Throws an Error, with no position, past `webp_side`.
std::string encode_webp(const Image& image, Compression compression);

/// Throws an Error, with no position, if the file is damaged or is no still WebP image.
Image decode_webp(std::string_view file);

std::string libwebp_version();

}  // namespace spritebake

// ASTC blocks, through Arm's astcenc. A build may lack that library, and the two functions then throw an Error.
#pragma once

#include <string>
#include <string_view>

#include "codecs/encoders.hpp"

namespace spritebake {

/// The blocks, row by row. The image's sides are multiples of the format's block.
std::string encode_astc(const Image& image, const EncodeOptions& how);
/// The sides are multiples of `block`, and `blocks` has 16 bytes for each block.
Image decode_astc(std::string_view blocks, Size size, int block);

/// Empty in a build without the library.
std::string astcenc_version();

}  // namespace spritebake

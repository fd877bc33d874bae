// Our own BC7 encoder. Debian packages none, and the output of other encoders depends on the processor.
//
// This encoder uses 32-bit integers, with one block in each SIMD lane, so the vector width cannot affect the result.
// It weights a colour's error by the pixel's alpha.
// In a block that has a transparent pixel, it fixes the alpha of a line's first endpoint at 0.
#pragma once

#include <string>
#include <string_view>

#include "codecs/encoders.hpp"

namespace spritebake {

/// Returns the encoded blocks, row by row. The image's sides must be multiples of 4. A block's bytes depend only on its
/// own pixels. A block of one colour is exact, a pixel of alpha 0 keeps that alpha, and an opaque block stays opaque.
std::string encode_bc7(const Image& image, Compression effort, AlphaMeaning alpha);

/// The sides of `size` must be multiples of 4, and `blocks` must have 16 bytes for each block.
Image decode_bc7(std::string_view blocks, Size size);

}  // namespace spritebake

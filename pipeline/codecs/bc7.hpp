// Our BC7 encoder. Debian has none, and the bytes of others depend on the processor.
//
// This one uses 32-bit integers, with one block in each lane of a vector, so the vector's width cannot show in the
// result. It weighs a colour's error by its alpha. Where a block has a clear pixel, it ties a line's first end to alpha
// 0.
#pragma once

#include <string>
#include <string_view>

#include "codecs/encoders.hpp"

namespace spritebake {

/// The blocks, row by row. The image's sides are multiples of 4. A block's bytes depend only on its own pixels.
/// A block of one colour is exact, a pixel of alpha 0 keeps that alpha, and an opaque block stays opaque.
std::string encode_bc7(const Image& image, Compression effort, AlphaMeaning alpha);

/// The sides are multiples of 4, and `blocks` has 16 bytes for each block.
Image decode_bc7(std::string_view blocks, Size size);

}  // namespace spritebake

// The container files for compressed blocks: KTX 1 and DDS. Both are written with linear formats, not sRGB formats.
//
// KTX 2 is not written, since PixiJS, Phaser and LÖVE refuse it unless it holds Basis data.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "codecs/encoders.hpp"
#include "image/image.hpp"

namespace spritebake {

enum class BlockCodec : uint8_t { bc7, astc };

struct TextureShape {
  BlockCodec codec = BlockCodec::bc7;
  /// The side of a block in pixels. A block of any size takes 16 bytes.
  int block = 4;
  Size size;
  bool mipmaps = false;
  /// Whether the rows run from the bottom. For KTX only.
  bool is_flipped = false;
};

/// The size of each mipmap level, from `size` down to 1x1. Each level halves the sides, rounding down.
std::vector<Size> mipmap_sizes(Size size);
/// Rounds each side up to a multiple of `block`.
Size in_whole_blocks(Size size, int block);

/// The concatenation of `pieces` is the blocks of all levels. No piece may span two levels.
std::string write_ktx(const TextureShape& shape, std::span<const std::string> pieces);
/// For BC7 only.
std::string write_dds(const TextureShape& shape, std::span<const std::string> pieces,
                      AlphaMeaning alpha = AlphaMeaning::straight);

/// Returns the shape and the first level's blocks of a file from `write_ktx` or `write_dds`.
/// Throws an Error with no position.
std::pair<TextureShape, std::string_view> read_texture(std::string_view file);

}  // namespace spritebake

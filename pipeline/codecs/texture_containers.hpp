// The files that hold compressed blocks: KTX 1 and DDS. Both name linear formats, not sRGB.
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
  /// The side of a block, which always takes 16 bytes.
  int block = 4;
  Size size;
  bool mipmaps = false;
  /// Whether the rows run from the bottom. For KTX only.
  bool is_flipped = false;
};

/// The size itself, and each half of the last, rounded down, to 1x1.
std::vector<Size> mipmap_sizes(Size size);
/// Each side is rounded up.
Size in_whole_blocks(Size size, int block);

/// `pieces` joined are the blocks of every level, and none reaches from one level into the next.
std::string write_ktx(const TextureShape& shape, std::span<const std::string> pieces);
/// For BC7 only.
std::string write_dds(const TextureShape& shape, std::span<const std::string> pieces,
                      AlphaMeaning alpha = AlphaMeaning::straight);

/// The shape and the first level's blocks of a file that one of those wrote. Throws an Error with no position.
std::pair<TextureShape, std::string_view> read_texture(std::string_view file);

}  // namespace spritebake

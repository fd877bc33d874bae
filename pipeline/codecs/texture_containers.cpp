#include "codecs/texture_containers.hpp"

#include <array>

#include "base/bytes.hpp"
#include "base/limits.hpp"
#include "codecs/decoders.hpp"

namespace spritebake {
namespace {

struct InternalFormat {
  BlockCodec codec;
  int block;
  /// The format's OpenGL constant, which KTX stores as glInternalFormat.
  uint32_t number;
};

constexpr InternalFormat internal_formats[] = {{BlockCodec::bc7, 4, 0x8E8C},
                                               {BlockCodec::astc, 4, 0x93B0},
                                               {BlockCodec::astc, 6, 0x93B4},
                                               {BlockCodec::astc, 8, 0x93B7}};

constexpr std::string_view ktx_signature = "\xABKTX 11\xBB\r\n\x1A\n";

/// One entry of metadata: its length, its key, its value and a byte of padding.
constexpr std::string_view ktx_rows_go_up{"\x17\0\0\0KTXorientation\0S=r,T=u\0\0", 28};

struct KtxHeader {
  uint32_t byte_order = 0x04030201;
  uint32_t type = 0;
  uint32_t type_size = 1;
  uint32_t format = 0;
  uint32_t internal_format = 0;
  uint32_t base_format = 0x1908;  // RGBA
  Size size;
  uint32_t depth = 0;
  uint32_t layers = 0;
  uint32_t faces = 1;
  uint32_t levels = 0;
  uint32_t metadata_bytes = 0;
};

constexpr std::string_view dds_signature = "DDS ";

/// The DDS header together with its DX10 extension, which is needed to specify BC7.
struct DdsHeader {
  uint32_t own_bytes = 124;
  uint32_t flags = 0xA1007;  // DDSD_ flags: CAPS, HEIGHT, WIDTH, PIXELFORMAT, MIPMAPCOUNT and LINEARSIZE
  int height = 0;
  int width = 0;
  uint32_t first_level_bytes = 0;
  uint32_t depth = 0;
  uint32_t levels = 0;
  std::array<uint32_t, 11> reserved = {};
  std::array<uint32_t, 8> pixel_format = {32, 4, 0x30315844};  // "DX10"
  std::array<uint32_t, 5> caps = {};
  uint32_t dxgi_format = 98;  // BC7_UNORM
  uint32_t dimension = 3;     // a 2D texture
  uint32_t misc = 0;
  uint32_t layers = 1;
  uint32_t alpha_mode = 0;
};

/// Direct3D's numbers for straight, premultiplied and "custom" alpha.
uint32_t dds_alpha_mode(AlphaMeaning alpha) {
  return alpha == AlphaMeaning::straight ? 1 : alpha == AlphaMeaning::premultiplied ? 2 : 4;
}

uint32_t level_bytes(Size size, int block) {
  return static_cast<uint32_t>(in_whole_blocks(size, block).area() / Size{block, block}.area() * 16);
}

std::vector<Size> levels_of(const TextureShape& shape) {
  return shape.mipmaps ? mipmap_sizes(shape.size) : std::vector{shape.size};
}

std::string start_file(std::string_view signature, const auto& header, std::span<const std::string> pieces) {
  size_t bytes = 1024;
  for (const std::string& piece : pieces) bytes += piece.size();
  std::string file;
  file.reserve(bytes);
  file.append(signature).append(bytes_of(std::span(&header, 1)));
  return file;
}

}  // namespace

std::vector<Size> mipmap_sizes(Size size) {
  std::vector<Size> sizes = {size};
  while (size.w > 1 || size.h > 1) sizes.push_back(size = {std::max(size.w / 2, 1), std::max(size.h / 2, 1)});
  return sizes;
}

Size in_whole_blocks(Size size, int block) {
  return {(size.w + block - 1) / block * block, (size.h + block - 1) / block * block};
}

std::string write_ktx(const TextureShape& shape, std::span<const std::string> pieces) {
  const std::vector<Size> levels = levels_of(shape);
  const std::string_view metadata = shape.is_flipped ? ktx_rows_go_up : "";
  KtxHeader header{.size = shape.size,
                   .levels = static_cast<uint32_t>(levels.size()),
                   .metadata_bytes = static_cast<uint32_t>(metadata.size())};
  for (const InternalFormat& format : internal_formats) {
    if (format.codec == shape.codec && format.block == shape.block) header.internal_format = format.number;
  }
  std::string file = start_file(ktx_signature, header, pieces);
  file += metadata;
  auto piece = pieces.begin();
  for (const Size level : levels) {
    const uint32_t bytes = level_bytes(level, shape.block);
    file += bytes_of(std::span(&bytes, 1));
    for (const size_t end = file.size() + bytes; file.size() < end;) file += *piece++;
  }
  return file;
}

std::string write_dds(const TextureShape& shape, std::span<const std::string> pieces, AlphaMeaning alpha) {
  assert(shape.codec == BlockCodec::bc7);
  constexpr uint32_t is_texture = 0x1000;
  constexpr uint32_t has_mipmaps = 0x400008;
  const DdsHeader header{.height = shape.size.h,
                         .width = shape.size.w,
                         .first_level_bytes = level_bytes(shape.size, shape.block),
                         .levels = static_cast<uint32_t>(levels_of(shape).size()),
                         .caps = {is_texture | (shape.mipmaps ? has_mipmaps : 0)},
                         .alpha_mode = dds_alpha_mode(alpha)};
  std::string file = start_file(dds_signature, header, pieces);
  for (const std::string& piece : pieces) file += piece;
  return file;
}

std::pair<TextureShape, std::string_view> read_texture(std::string_view file) {
  const bool is_dds = file.starts_with(dds_signature);
  const char* type = is_dds ? "DDS" : "KTX";
  if (!is_dds && !file.starts_with(ktx_signature)) throw damaged_image(type);
  ByteReader in(file.substr(is_dds ? dds_signature.size() : ktx_signature.size()));
  TextureShape shape;
  if (is_dds) {
    const auto header = in.get<DdsHeader>();
    if (header.dxgi_format != DdsHeader().dxgi_format) throw damaged_image(type);
    shape = {BlockCodec::bc7, 4, {header.width, header.height}, header.levels > 1};
  } else {
    const auto header = in.get<KtxHeader>();
    const auto* format = std::ranges::find(internal_formats, header.internal_format, &InternalFormat::number);
    if (format == std::end(internal_formats)) throw damaged_image(type);
    shape = {format->codec, format->block, header.size, header.levels > 1,
             in.take(header.metadata_bytes) == ktx_rows_go_up};
    in.get<uint32_t>();  // the level's length
  }
  if (std::min(shape.size.w, shape.size.h) < 1 || std::max(shape.size.w, shape.size.h) > limits::image_side ||
      in_whole_blocks(shape.size, shape.block) != shape.size)
    throw damaged_image(type);
  return {shape, in.take(level_bytes(shape.size, shape.block))};
}

}  // namespace spritebake

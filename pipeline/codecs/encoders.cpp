#include "codecs/encoders.hpp"

#include <vector>

#include "base/limits.hpp"
#include "codecs/astc.hpp"
#include "codecs/bc7.hpp"
#include "codecs/png_reader.hpp"
#include "codecs/texture_containers.hpp"
#include "codecs/webp.hpp"
#include "image/edges.hpp"

namespace spritebake {
namespace {

using Bands = std::span<const std::string>;

/// Blocks are encoded independently, so small bands do not enlarge the file, and less is encoded again after an edit.
int rows_of_blocks(Size page, const PageFormat& format) {
  constexpr int band_pixels = 1 << 16;
  return std::max(1, band_pixels / (page.w * format.block)) * format.block;
}

/// A small mipmap level may end within a block. Its last column and row are then repeated.
template <auto Encode>
std::string encode_blocks(const Image& rows, const EncodeOptions& how) {
  const Size whole = in_whole_blocks(rows.size(), how.format.block);
  if (whole == rows.size()) return Encode(rows, how);
  Image padded = Image::uninitialised(whole);
  for (int y = 0; y < whole.h; ++y) {
    for (int x = 0; x < whole.w; ++x)
      padded.at(x, y) = rows.at(std::min(x, rows.width() - 1), std::min(y, rows.height() - 1));
  }
  return Encode(padded, how);
}

/// More effort in libwebp may give a larger file. So `best` also encodes at `standard`, and keeps the smaller file.
std::string webp_page(const Image& page, const EncodeOptions& how) {
  std::string file = encode_webp(page, how);
  if (how.compression != Compression::best) return file;
  EncodeOptions standard = how;
  standard.compression = Compression::standard;
  std::string usual = encode_webp(page, standard);
  return usual.size() < file.size() ? std::move(usual) : std::move(file);
}

std::string bc7_blocks(const Image& rows, const EncodeOptions& how) {
  return encode_bc7(rows, how.compression, how.alpha);
}

template <BlockCodec Codec>
std::string assemble_blocks(Size page, Bands bands, const EncodeOptions& how) {
  const TextureShape shape{Codec, how.format.block, page, how.format.mipmaps, how.format.flip};
  return how.format.is_dds ? write_dds(shape, bands, how.alpha) : write_ktx(shape, bands);
}

Image decode_blocks(std::string_view file) {
  const auto [shape, blocks] = read_texture(file);
  Image image =
      shape.codec == BlockCodec::bc7 ? decode_bc7(blocks, shape.size) : decode_astc(blocks, shape.size, shape.block);
  return shape.is_flipped ? upside_down(image) : std::move(image);
}

}  // namespace

std::span<const PageEncoder> all_page_encoders() {
  static const std::vector<PageEncoder> encoders = {
      {
          .name = "png",
          .title = "PNG",
          .keys = {"colors", "dither"},
          .longest_side = limits::image_side,
          .takes_palette = true,
          // An edit changes the palette of a colour-reduced page, so all of its bands are encoded again anyway.
          // Such a page gets larger bands, which compress better.
          .band_rows = [](Size page,
                          const PageFormat& format) { return band_rows(page.w) * (format.colors > 0 ? 16 : 1); },
          .encode_band = [](const Image& rows,
                            const EncodeOptions& how) { return encode_band(rows, how.compression, how.palette); },
          .assemble = [](Size page, Bands bands,
                         const EncodeOptions& how) { return assemble_png(page, bands, how.palette); },
          .decode = [](std::string_view file) { return decode_png(file, ImageLimit::page); },
      },
      {
          .name = "webp",
          .title = "WebP",
          .keys = {"quality", "colors", "dither", "near_lossless"},
          .longest_side = webp_side,
          // A WebP file cannot be joined from pieces, so it is one band.
          .band_rows = [](Size page, const PageFormat&) { return page.h; },
          .encode_band = webp_page,
          .assemble = [](Size, Bands bands, const EncodeOptions&) { return bands.front(); },
          .decode = decode_webp,
      },
      {
          .name = "bc7",
          .title = "BC7",
          .keys = {"container", "mipmaps", "premultiply", "flip"},
          .longest_side = limits::image_side,
          .block = 4,
          .band_rows = rows_of_blocks,
          .encode_band = encode_blocks<bc7_blocks>,
          .assemble = assemble_blocks<BlockCodec::bc7>,
          .decode = decode_blocks,
      },
      {
          .name = "astc",
          .title = "ASTC",
          .keys = {"block", "mipmaps", "premultiply", "flip"},
          .longest_side = limits::image_side,
          .block = 4,
          .band_rows = rows_of_blocks,
          .encode_band = encode_blocks<encode_astc>,
          .assemble = assemble_blocks<BlockCodec::astc>,
          .decode = decode_blocks,
          .library = {"astcenc", astcenc_version()},
      },
  };
  return encoders;
}

const PageEncoder& png_encoder() { return all_page_encoders().front(); }

std::string PageFormat::ending() const {
  return fmt::format(".{}{}", encoder->name, block == 0 ? "" : is_dds ? ".dds" : ".ktx");
}

Digest PageFormat::digest() const {
  return hash_of(encoder->name, encoder->library.second, quality.value_or(-1), block, is_dds, mipmaps, flip, colors,
                 dither, near_lossless.value_or(-1));
}

PageFormat PageFormat::exact() const {
  return block > 0 ? *this : PageFormat{.encoder = encoder, .premultiply = premultiply};
}

const PageEncoder& page_encoder_for(std::string_view path) {
  for (const PageEncoder& encoder : all_page_encoders()) {
    for (const bool is_dds : {false, true}) {
      if (path.ends_with(PageFormat{.encoder = &encoder, .block = encoder.block, .is_dds = is_dds}.ending()))
        return encoder;
    }
  }
  return png_encoder();
}

}  // namespace spritebake

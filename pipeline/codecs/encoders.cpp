#include "codecs/encoders.hpp"

#include "base/limits.hpp"
#include "base/path.hpp"
#include "codecs/png_reader.hpp"
#include "codecs/webp.hpp"

namespace spritebake {
namespace {

using Bands = std::span<const std::string>;

constexpr PageEncoder page_encoders[] = {
    {
        .name = "png",
        .title = "PNG",
        .extension = ".png",
        .longest_side = limits::image_side,
        .takes_palette = true,
        .band_rows = [](Size page) { return band_rows(page.w); },
        .encode_band = [](const Image& rows,
                          const EncodeOptions& how) { return encode_band(rows, how.compression, how.palette); },
        .assemble = [](Size page, Bands bands,
                       const EncodeOptions& how) { return assemble_png(page, bands, how.palette); },
        .decode = [](std::string_view file) { return decode_png(file, ImageLimit::page); },
    },
    {
        .name = "webp",
        .title = "WebP",
        .extension = ".webp",
        .longest_side = webp_side,
        // A WebP file cannot be joined from pieces, so it is one band.
        .band_rows = [](Size page) { return page.h; },
        .encode_band = [](const Image& rows, const EncodeOptions& how) { return encode_webp(rows, how.compression); },
        .assemble = [](Size, Bands bands, const EncodeOptions&) { return bands.front(); },
        .decode = decode_webp,
    },
};

}  // namespace

std::span<const PageEncoder> all_page_encoders() { return page_encoders; }

const PageEncoder& page_encoder_for(std::string_view path) {
  for (const PageEncoder& encoder : page_encoders) {
    if (encoder.extension == extension_of(path)) return encoder;
  }
  return png_encoder();
}

}  // namespace spritebake

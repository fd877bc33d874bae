// Seeds: art_src/props/*/*.png tests/fixtures/images/*.png
#include <libdeflate.h>

#include "codecs/png_format.hpp"
#include "codecs/png_reader.hpp"
#include "fuzz/target.hpp"

namespace spritebake {
namespace {

/// Without this, hardly any mutation would get past its chunk's checksum.
std::string with_mended_checksums(std::string file) {
  for (size_t start = png_signature.size(); start < file.size();) {
    const size_t length = read_big_endian(std::string_view(file).substr(start));
    if (file.size() - start < length + 12) break;
    file.replace(start + length + 8, 4, big_endian(libdeflate_crc32(0, &file[start + 4], length + 4)));
    start += length + 12;
  }
  return file;
}

}  // namespace

const FuzzTarget png_target("png", [](std::string_view input) {
  Diagnostics().attempt([&] { decode_png(input); });
  const std::string mended = with_mended_checksums(std::string(input));
  Diagnostics().attempt([&] { decode_png_movie(mended, [](Image&& /*frame*/) {}); });
  decode_png(mended);
});

}  // namespace spritebake

#include "image/png_writer.hpp"

#include <algorithm>
#include <vector>

#include "base/bytes.hpp"
#include "image/png_bands.hpp"

namespace spritebake {

int band_rows(int width) { return std::max(16, band_pixels / width); }

std::string encode_band(const Image& rows, Compression compression) {
  return deflate_band({bytes_of(rows.pixels()), rows.size(), sizeof(Rgba)}, compression);
}

std::string assemble_png(Size size, std::span<const std::string> bands) { return join_bands(size, {}, bands); }

std::string encode_png(const Image& image, Compression compression) {
  std::vector<std::string> bands;
  const int step = band_rows(image.width());
  for (int y = 0; y < image.height(); y += step) {
    bands.push_back(encode_band(crop(image, {0, y, image.width(), std::min(step, image.height() - y)}), compression));
  }
  return assemble_png(image.size(), bands);
}

}  // namespace spritebake

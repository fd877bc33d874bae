#include "image/png_indexed.hpp"

#include <algorithm>
#include <tuple>

#include "image/color_table.hpp"
#include "image/png_bands.hpp"

namespace spritebake {

std::vector<Rgba> ordered_palette(std::vector<Rgba> colors) {
  const auto rank = [](Rgba color) { return std::tuple(color.a, 2 * color.r + 5 * color.g + color.b, color); };
  std::sort(colors.begin(), colors.end(), [&](Rgba a, Rgba b) { return rank(a) < rank(b); });
  return colors;
}

std::string encode_indexed_band(const Image& rows, std::span<const Rgba> palette, Compression compression) {
  ColorTable table;
  table.add(palette);
  std::string indices(rows.size().area(), '\0');
  table.number(indices, rows.pixels());
  return deflate_band({indices, rows.size(), 1}, compression);
}

std::string assemble_indexed_png(Size size, std::span<const Rgba> palette, std::span<const std::string> bands) {
  assert(!palette.empty());
  return join_bands(size, palette, bands);
}

}  // namespace spritebake

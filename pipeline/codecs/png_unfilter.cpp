#include "image/png_unfilter.hpp"

#include <bit>
#include <cstring>
#include <vector>

namespace spritebake {
namespace {

// The compiler's own vectors, with one pixel in their first lanes. It needs its left neighbour, so more would not help.
using Bytes [[gnu::vector_size(16)]] = uint8_t;
using WholePixels [[gnu::vector_size(16)]] = uint32_t;
using WidePixel [[gnu::vector_size(16)]] = int16_t;

WidePixel widened(const void* pixel) {
  uint32_t word = 0;
  std::memcpy(&word, pixel, sizeof word);
  const auto bytes = std::bit_cast<Bytes>(WholePixels{word});
  return std::bit_cast<WidePixel>(
      __builtin_shufflevector(bytes, Bytes{}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
}

Rgba narrowed(WidePixel pixel) {
  const auto wide = std::bit_cast<Bytes>(pixel);
  const Bytes bytes = __builtin_shufflevector(wide, wide, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
  return std::bit_cast<Rgba>(std::bit_cast<WholePixels>(bytes)[0]);
}

template <class Predict>
void add_predictions(std::span<Rgba> row, const uint8_t* filtered, const Rgba* above, Predict predict) {
  WidePixel left = {};
  WidePixel corner = {};
  for (size_t x = 0; x < row.size(); ++x) {
    const WidePixel up = widened(&above[x]);
    left = (widened(&filtered[x * sizeof(Rgba)]) + predict(left, up, corner)) & 255;
    corner = up;
    row[x] = narrowed(left);
  }
}

constexpr auto paeth = [](WidePixel left, WidePixel up, WidePixel corner) {
  const auto size = [](WidePixel value) { return value > -value ? value : -value; };
  const WidePixel off_left = size(up - corner);
  const WidePixel off_up = size(left - corner);
  const WidePixel off_corner = size(left + up - corner - corner);
  return ((off_left <= off_up) & (off_left <= off_corner)) ? left : off_up <= off_corner ? up : corner;
};

}  // namespace

bool unfilter_rows(Image& image, std::span<const uint8_t> rows) {
  const std::vector<Rgba> zeros(static_cast<size_t>(image.width()));
  const Rgba* above = zeros.data();
  for (int y = 0; y < image.height(); ++y) {
    const std::span<Rgba> row = image.row(y);
    const auto add = [&](auto predict) { add_predictions(row, &rows[1], above, predict); };
    switch (rows[0]) {
      case 0: std::memmove(row.data(), &rows[1], row.size_bytes()); break;
      case 1: add([](WidePixel left, WidePixel, WidePixel) { return left; }); break;
      case 2: add([](WidePixel, WidePixel up, WidePixel) { return up; }); break;
      case 3: add([](WidePixel left, WidePixel up, WidePixel) { return (left + up) >> 1; }); break;
      case 4: add(paeth); break;
      default: return false;
    }
    above = row.data();
    rows = rows.subspan(1 + row.size_bytes());
  }
  return true;
}

}  // namespace spritebake

#include "shapes/mask.hpp"

#include <algorithm>
#include <functional>

namespace spritebake {

Mask::Mask(Size size, std::vector<uint64_t> words)
    : size_(size), stride_(word_of(size.w) + 1), words_(std::move(words)) {
  words_.resize(stride_ * static_cast<size_t>(size.h));
}

void Mask::fill(int y, int first, int end) {
  if (first >= end) return;
  const std::span<uint64_t> words = row(y);
  uint64_t bits = ~uint64_t{0} << (first & 63);
  size_t word = word_of(first);
  for (; word < word_of(end); ++word, bits = ~uint64_t{0}) words[word] |= bits;
  words[word] |= bits & ((uint64_t{1} << (end & 63)) - 1);
}

void Mask::add(const Mask& other) { std::ranges::transform(words_, other.words_, words_.begin(), std::bit_or()); }

Mask visible_pixels(const Image& image) {
  Mask mask(image.size());
  for (int y = 0; y < image.height(); ++y) {
    const std::span<const Rgba> pixels = image.row(y);
    for (size_t first = 0; first < pixels.size(); first += 64) {
      uint64_t bits = 0;
      for (size_t x = std::min(first + 64, pixels.size()); x-- > first;) bits = 2 * bits + (pixels[x].a != 0 ? 1 : 0);
      mask.row(y)[first / 64] = bits;
    }
  }
  return mask;
}

Mask crop(const Mask& mask, const Rect& area) {
  Mask part(area.size());
  const Rect inside = intersect(area, rect_of(mask.size()));
  mask.for_each_run(inside, [&](int y, int first, int end) { part.fill(y - area.y, first - area.x, end - area.x); });
  return part;
}

Mask spread(const Mask& mask, int reach) {
  Mask wide(grown(rect_of(mask.size()), reach).size());
  mask.for_each_run([&](int y, int first, int end) { wide.fill(y, first, end + 2 * reach); });
  // Dilate vertically. Each pass doubles the number of rows that a set pixel covers, up to 2 * reach + 1.
  for (int covered = 1; covered <= 2 * reach;) {
    const int step = std::min(covered, 2 * reach + 1 - covered);
    for (int y = wide.size().h - 1; y >= step; --y)
      std::ranges::transform(wide.row(y), wide.row(y - step), wide.row(y).begin(), std::bit_or());
    covered += step;
  }
  return wide;
}

Mask coarse(const Mask& mask, int cell) {
  Mask cells({(mask.size().w + cell - 1) / cell, (mask.size().h + cell - 1) / cell});
  mask.for_each_run([&](int y, int first, int end) { cells.fill(y / cell, first / cell, (end + cell - 1) / cell); });
  return cells;
}

Mask with_whole_cells(const Mask& mask, int cell, int origin) {
  const Size size = mask.size();
  const int shift = (cell - origin % cell) % cell;
  Mask whole(size);
  coarse(crop(mask, {-shift, -shift, size.w + shift, size.h + shift}), cell)
      .for_each_run([&](int row, int first, int end) {
        for (int y = std::max(row * cell - shift, 0); y < std::min((row + 1) * cell - shift, size.h); ++y)
          whole.fill(y, std::max(first * cell - shift, 0), std::min(end * cell - shift, size.w));
      });
  return whole;
}

Mask turned(const Mask& mask, bool anticlockwise) {
  const Size size = mask.size();
  Mask result(turned(size));
  mask.for_each_run([&](int y, int first, int end) {
    const int column = anticlockwise ? y : size.h - 1 - y;
    for (int x = first; x < end; ++x) result.fill(anticlockwise ? size.w - 1 - x : x, column, column + 1);
  });
  return result;
}

}  // namespace spritebake

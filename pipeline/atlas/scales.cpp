#include "atlas/scales.hpp"

#include <algorithm>
#include <cmath>

namespace spritebake {
namespace {

int rounded_quotient(int64_t part, int64_t whole) {
  return static_cast<int>((part + (part < 0 ? -whole : whole) / 2) / whole);
}

void scale_margins(int& first, int& second, int from, int to) {
  const int room = first + second < from ? to - 1 : to;
  first = rounded_quotient(int64_t{first} * to, from);
  second = rounded_quotient(int64_t{second} * to, from);
  while (first + second > room) --(first > second ? first : second);
}

}  // namespace

std::string scale_folder(const AtlasSettings& settings, double scale) {
  return scale == settings.scales.front() ? "" : fmt::format("{}x", scale);
}

int scaled_length(int length, double scale) {
  // In decimals, as the scale was typed: as doubles, 45 * 0.7 falls short of 31.5.
  constexpr int64_t parts = 1'000'000'000;
  return rounded_quotient(length * std::llround(scale * parts), parts);
}

Size scaled_size(Size size, double scale) {
  return {std::max(1, scaled_length(size.w, scale)), std::max(1, scaled_length(size.h, scale))};
}

Borders scaled_borders(const Borders& borders, Size from, Size to) {
  Borders result = borders;
  scale_margins(result.left, result.right, from.w, to.w);
  scale_margins(result.top, result.bottom, from.h, to.h);
  return result;
}

}  // namespace spritebake

#include "sources/nine_patch.hpp"

#include <utility>

namespace spritebake {
namespace {

constexpr Rgba mark_color{0, 0, 0, 255};
/// Android marks a patch's optical bounds in red. They mean nothing to a game.
constexpr Rgba optical_mark_color{255, 0, 0, 255};

using Margins = std::optional<std::pair<int, int>>;

/// Counts the pixels of one side before its first mark and after its last, leaving out the corners.
/// `at` returns the side's pixels, numbered from 1 to `length`.
template <class At>
Margins margins_of(int length, At at) {
  Margins margins;
  for (int i = 1; i <= length; ++i) {
    if (at(i) == mark_color) margins = {margins ? margins->first : i - 1, length - i};
  }
  return margins;
}

}  // namespace

std::optional<NinePatch> read_nine_patch(const Image& image) {
  const auto [w, h] = image.size();
  if (w < 3 || h < 3) return std::nullopt;
  for (int y = 0; y < h; ++y) {
    for (int x = 0; x < w; x += y == 0 || y == h - 1 ? 1 : w - 1) {
      const Rgba pixel = image.at(x, y);
      if (pixel.a != 0 && pixel != mark_color && pixel != optical_mark_color) return std::nullopt;
    }
  }
  const auto row = [&](int y) { return margins_of(image.width() - 2, [&](int x) { return image.at(x, y); }); };
  const auto column = [&](int x) { return margins_of(image.height() - 2, [&](int y) { return image.at(x, y); }); };
  const Margins top = row(0);
  const Margins left = column(0);
  const Margins bottom = row(h - 1);
  const Margins right = column(w - 1);
  if (!top && !left && !bottom && !right) return std::nullopt;

  // An axis without stretch marks stretches along its whole length.
  // An axis without content marks uses its stretch marks.
  const auto borders = [](const Margins& across, const Margins& down) {
    const std::pair none(0, 0);
    return Borders{across.value_or(none).first, down.value_or(none).first, across.value_or(none).second,
                   down.value_or(none).second};
  };
  NinePatch patch{borders(top, left)};
  if (bottom || right) patch.content = borders(bottom ? bottom : top, right ? right : left);
  return patch;
}

}  // namespace spritebake

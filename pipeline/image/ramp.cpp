#include "image/ramp.hpp"

#include <algorithm>
#include <array>

namespace spritebake {

void ramp_pixels(std::span<Rgba> pixels, std::span<const Rgba> colors) {
  assert(!colors.empty());
  std::array<Rgba, 256> gradient{};
  for (size_t lightness = 0; lightness < gradient.size(); ++lightness) {
    const size_t place = lightness * (colors.size() - 1);
    const Rgba low = colors[place / 255];
    const Rgba high = colors[std::min(place / 255 + 1, colors.size() - 1)];
    const auto mix = [t = place % 255](size_t a, size_t b) {
      return static_cast<uint8_t>((a * (255 - t) + b * t + 127) / 255);
    };
    gradient[lightness] = {mix(low.r, high.r), mix(low.g, high.g), mix(low.b, high.b), mix(low.a, high.a)};
  }
  for (Rgba& pixel : pixels) {
    if (pixel.a == 0) continue;
    const Rgba color = gradient[(77U * pixel.r + 150U * pixel.g + 29U * pixel.b + 128) >> 8];
    pixel = {color.r, color.g, color.b, static_cast<uint8_t>((pixel.a * color.a + 127) / 255)};
  }
}

}  // namespace spritebake

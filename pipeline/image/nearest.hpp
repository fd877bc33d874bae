// Finds the nearest colour of a palette, in Highway with run-time dispatch. It uses integers only.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "image/image.hpp"

namespace spritebake {

/// Red, green, blue and alpha as they reach the screen: premultiplied, and in quarters of a level.
using Tone = std::array<int16_t, 4>;

constexpr int tone_steps = 4;
constexpr int16_t opaque_tone = 255 * tone_steps;

inline Tone tone_of(Rgba color, bool is_premultiplied) {
  const int alpha = is_premultiplied ? 255 : color.a;
  const auto channel = [&](int value) { return static_cast<int16_t>((value * alpha * tone_steps + 127) / 255); };
  return {channel(color.r), channel(color.g), channel(color.b), static_cast<int16_t>(color.a * tone_steps)};
}

inline int squared_distance(const Tone& a, const Tone& b) {
  int sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return sum;
}

class NearestFinder {
 public:
  /// The palette has from 1 to 256 tones. If it has opaque entries, an opaque tone is matched only with those.
  explicit NearestFinder(std::span<const Tone> palette);

  /// Writes the index of each tone's nearest palette entry. A tie goes to the lowest index.
  /// Both spans have the same length.
  void find(std::span<const Tone> tones, std::span<uint8_t> indices) const;

  /// A subset of the palette, laid out for the SIMD kernel. It is padded to a multiple of the widest vector.
  struct Entries {
    std::vector<int16_t> red_green;
    std::vector<int16_t> blue_alpha;
    /// Each entry's squared length, times 256, plus its index.
    std::vector<int32_t> bias;
  };

 private:
  Entries all_;
  Entries opaque_;
};

}  // namespace spritebake

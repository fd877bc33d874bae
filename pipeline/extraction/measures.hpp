// Measures of colours and of samples, in integers so that every machine takes the same decisions.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <span>
#include <vector>

#include "image/image.hpp"

namespace spritebake::extraction {

/// 0 to 255, by the weights of Rec. 601.
constexpr int luma(Rgba c) { return (299 * c.r + 587 * c.g + 114 * c.b + 500) / 1000; }

/// The brightest channel.
constexpr int value_of(Rgba c) { return std::max({c.r, c.g, c.b}); }
constexpr int chroma(Rgba c) { return value_of(c) - std::min({c.r, c.g, c.b}); }
/// Percent, as in HSV.
constexpr int saturation(Rgba c) { return 100 * chroma(c) / std::max(value_of(c), 1); }

/// Degrees from -60 to 300, as in HSV; 0 for a grey.
constexpr int hue(Rgba c) {
  if (chroma(c) == 0) return 0;
  if (value_of(c) == c.g) return 120 + 60 * (c.b - c.r) / chroma(c);
  if (value_of(c) == c.b) return 240 + 60 * (c.r - c.g) / chroma(c);
  return 60 * (c.g - c.b) / chroma(c);
}

/// The shorter way round from hue `from` to hue `to`: -180 to 179 degrees.
constexpr int hue_turn(int from, int to) { return (to - from + 900) % 360 - 180; }

constexpr int squared_distance(Rgba a, Rgba b) {
  return (a.r - b.r) * (a.r - b.r) + (a.g - b.g) * (a.g - b.g) + (a.b - b.b) * (a.b - b.b);
}

/// Levels in a straight line through RGB, rounded down.
inline int distance(Rgba a, Rgba b) { return static_cast<int>(std::sqrt(static_cast<double>(squared_distance(a, b)))); }

/// The value that `percent` of `values` lie below, or `otherwise` if there are none.
inline int percentile(std::vector<int> values, size_t percent, int otherwise = 0) {
  if (values.empty()) return otherwise;
  const auto at = values.begin() + static_cast<ptrdiff_t>((values.size() - 1) * percent / 100);
  std::ranges::nth_element(values, at);
  return *at;
}

inline int median(std::vector<int> values, int otherwise = 0) { return percentile(std::move(values), 50, otherwise); }

/// The first of `colors` that is nearest to their median in each channel. There is at least one.
inline Rgba typical_color(std::span<const Rgba> colors) {
  const auto middle = [&](uint8_t Rgba::*channel) {
    std::vector<int> values;
    values.reserve(colors.size());
    for (const Rgba color : colors) values.push_back(color.*channel);
    return static_cast<uint8_t>(median(std::move(values)));
  };
  const Rgba centre{middle(&Rgba::r), middle(&Rgba::g), middle(&Rgba::b), 255};
  return *std::ranges::min_element(colors, {}, [&](Rgba color) { return squared_distance(color, centre); });
}

}  // namespace spritebake::extraction

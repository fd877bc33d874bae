// The modes' functions are those of the W3C's "Compositing and Blending". Below, b is the backdrop and s the source.
#include "documents/mixing.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace spritebake {
namespace {

/// Red, green and blue, from 0 to 1.
using Shares = std::array<double, 3>;

Rgba pixel_of(int r, int g, int b, int a) {
  return {static_cast<uint8_t>(r), static_cast<uint8_t>(g), static_cast<uint8_t>(b), static_cast<uint8_t>(a)};
}

int screened(int b, int s) { return b + s - times(b, s); }
int hard_lit(int b, int s) { return s < 128 ? times(b, 2 * s) : screened(b, 2 * s - 255); }

int divided(int b, int s) {
  if (b == 0) return 0;
  return b >= s ? 255 : (b * 255 + s / 2) / s;
}

int soft_lit(int backdrop, int source) {
  const double b = backdrop / 255.0;
  const double s = source / 255.0;
  const double lifted = b <= 0.25 ? ((16 * b - 12) * b + 4) * b : std::sqrt(b);
  const double result = s <= 0.5 ? b - (1 - 2 * s) * b * (1 - b) : b + (2 * s - 1) * (lifted - b);
  return static_cast<int>(std::floor(result * 255 + 0.5));
}

int mix_channel(int b, int s, MixMode mode) {
  switch (mode) {
    case MixMode::multiply: return times(b, s);
    case MixMode::screen: return screened(b, s);
    case MixMode::overlay: return hard_lit(s, b);
    case MixMode::darken: return std::min(b, s);
    case MixMode::lighten: return std::max(b, s);
    case MixMode::color_dodge: return divided(b, 255 - s);
    case MixMode::color_burn: return 255 - divided(255 - b, s);
    case MixMode::hard_light: return hard_lit(b, s);
    case MixMode::soft_light: return soft_lit(b, s);
    case MixMode::difference: return std::abs(b - s);
    case MixMode::exclusion: return b + s - 2 * times(b, s);
    case MixMode::addition: return std::min(b + s, 255);
    case MixMode::subtract: return std::max(b - s, 0);
    case MixMode::divide: return divided(b, s);
    case MixMode::linear_burn: return std::max(b + s - 255, 0);
    case MixMode::linear_light: return std::clamp(b + 2 * s - 255, 0, 255);
    case MixMode::pin_light: return s < 128 ? std::min(b, 2 * s) : std::max(b, 2 * s - 255);
    default: return s;
  }
}

Shares shares_of(Rgba pixel) { return {pixel.r / 255.0, pixel.g / 255.0, pixel.b / 255.0}; }
double luminosity_of(const Shares& color) { return 0.3 * color[0] + 0.59 * color[1] + 0.11 * color[2]; }
double saturation_of(const Shares& color) { return std::ranges::max(color) - std::ranges::min(color); }

Shares with_luminosity(Shares color, double wanted) {
  const double shift = wanted - luminosity_of(color);
  for (double& share : color) share += shift;
  const double middle = luminosity_of(color);
  const auto [low, high] = std::ranges::minmax(color);
  for (double& share : color) {
    if (low < 0 && low < middle) share = middle + (share - middle) * middle / (middle - low);
    if (high > 1 && high > middle) share = middle + (share - middle) * (1 - middle) / (high - middle);
  }
  return color;
}

Shares with_saturation(const Shares& color, double wanted) {
  const auto [low, high] = std::ranges::minmax(color);
  Shares result{};
  for (size_t i = 0; i < result.size() && high > low; ++i) result[i] = (color[i] - low) * wanted / (high - low);
  return result;
}

Shares mix_colors(const Shares& b, const Shares& s, MixMode mode) {
  switch (mode) {
    case MixMode::hue: return with_luminosity(with_saturation(s, saturation_of(b)), luminosity_of(b));
    case MixMode::saturation: return with_luminosity(with_saturation(b, saturation_of(s)), luminosity_of(b));
    case MixMode::color: return with_luminosity(s, luminosity_of(b));
    default: return with_luminosity(b, luminosity_of(s));
  }
}

/// Composites `s` over `b` in normal mode. `s.a` must not be 0.
Rgba laid_over(Rgba b, Rgba s) {
  if (b.a == 0 || s.a == 255) return s;
  const int alpha = screened(b.a, s.a);
  const auto channel = [&](int from, int to) { return from + (to - from) * s.a / alpha; };
  return pixel_of(channel(b.r, s.r), channel(b.g, s.g), channel(b.b, s.b), alpha);
}

}  // namespace

Rgba mixed_color(Rgba backdrop, Rgba source, MixMode mode) {
  const Rgba b = backdrop;
  const Rgba s = source;
  if (!needs_color(mode)) {
    return pixel_of(mix_channel(b.r, s.r, mode), mix_channel(b.g, s.g, mode), mix_channel(b.b, s.b, mode), s.a);
  }
  const Shares color = mix_colors(shares_of(b), shares_of(s), mode);
  const auto level = [&](size_t i) { return static_cast<int>(255 * std::clamp(color[i], 0.0, 1.0)); };
  return pixel_of(level(0), level(1), level(2), s.a);
}

Rgba moved_towards(Rgba from, Rgba to, int share) {
  const auto channel = [&](int start, int end) { return start + times(end - start, share); };
  return pixel_of(channel(from.r, to.r), channel(from.g, to.g), channel(from.b, to.b), from.a);
}

void mix_as_aseprite(std::span<Rgba> target, std::span<const Rgba> source, MixMode mode, int opacity) {
  assert(target.size() == source.size());
  for (size_t i = 0; i < target.size(); ++i) {
    Rgba s = source[i];
    s.a = static_cast<uint8_t>(times(s.a, opacity));
    if (s.a == 0) continue;
    const Rgba b = target[i];
    target[i] = laid_over(b, s);
    if (mode == MixMode::normal || b.a == 0) continue;
    // Interpolate from the normal result towards the mode's result twice: first by the backdrop's alpha, and then by
    // the product of both alphas.
    const Rgba mixed = laid_over(b, mixed_color(b, s, mode));
    target[i] = moved_towards(moved_towards(target[i], mixed, b.a), mixed, times(b.a, s.a));
  }
}

}  // namespace spritebake

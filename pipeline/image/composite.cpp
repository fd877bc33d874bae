// The separable blend modes of the W3C's "Compositing and Blending", in integers.
#include "image/composite.hpp"

#include <algorithm>

namespace spritebake {
namespace {

int product(int a, int b) { return (a * b + 127) / 255; }
int screen(int d, int s) { return d + s - product(d, s); }

template <class Channel>
Rgba mix_colors(Rgba d, Rgba s, int alpha, Channel channel) {
  const auto byte = [](int value) { return static_cast<uint8_t>(value); };
  return {byte(channel(d.r, s.r)), byte(channel(d.g, s.g)), byte(channel(d.b, s.b)), byte(alpha)};
}

/// `s` is visible.
Rgba over(Rgba d, Rgba s) {
  if (s.a == 255 || d.a == 0) return s;
  const int source_weight = s.a * 255;
  const int target_weight = d.a * (255 - s.a);
  const int weight = source_weight + target_weight;
  return mix_colors(d, s, (weight + 127) / 255, [&](int dc, int sc) {
    return (2 * (sc * source_weight + dc * target_weight) + weight) / (2 * weight);
  });
}

template <class Mix>
void draw_over(std::span<Rgba> target, std::span<const Rgba> source, int opacity, Mix mix) {
  for (size_t i = 0; i < target.size(); ++i) {
    Rgba s = source[i];
    if (s.a == 0) continue;
    s.a = static_cast<uint8_t>(product(s.a, opacity));
    if (s.a > 0) target[i] = over(target[i], mix(target[i], s));
  }
}

template <class Formula>
void blend_over(std::span<Rgba> target, std::span<const Rgba> source, int opacity, Formula formula) {
  draw_over(target, source, opacity, [&](Rgba d, Rgba s) {
    return mix_colors(d, s, s.a,
                      [&](int dc, int sc) { return ((255 - d.a) * sc + d.a * formula(dc, sc) + 127) / 255; });
  });
}

template <class Share>
void cut_away(std::span<Rgba> target, std::span<const Rgba> source, int opacity, Share share) {
  for (size_t i = 0; i < target.size(); ++i) {
    target[i].a = static_cast<uint8_t>(product(target[i].a, 255 - product(share(source[i].a), opacity)));
  }
}

}  // namespace

void composite_pixels(std::span<Rgba> target, std::span<const Rgba> source, Blend mode, uint8_t opacity) {
  const auto blend = [&](auto formula) { blend_over(target, source, opacity, formula); };
  switch (mode) {
    case Blend::multiply: return blend(product);
    case Blend::screen: return blend(screen);
    case Blend::overlay:
      return blend([](int d, int s) { return d < 128 ? product(2 * d, s) : screen(2 * d - 255, s); });
    case Blend::add: return blend([](int d, int s) { return std::min(d + s, 255); });
    case Blend::subtract: return blend([](int d, int s) { return std::max(d - s, 0); });
    case Blend::darken: return blend([](int d, int s) { return std::min(d, s); });
    case Blend::lighten: return blend([](int d, int s) { return std::max(d, s); });
    case Blend::mask: return cut_away(target, source, opacity, [](int sa) { return 255 - sa; });
    case Blend::erase: return cut_away(target, source, opacity, [](int sa) { return sa; });
    default:
      assert(mode == Blend::over);
      return draw_over(target, source, opacity, [](Rgba /*d*/, Rgba s) { return s; });
  }
}

}  // namespace spritebake

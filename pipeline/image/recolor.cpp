#include "image/recolor.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/recolor.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

#include "image/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spritebake::HWY_NAMESPACE {

void recolor_kernel(std::span<Rgba> out, std::span<const Rgba> source, std::span<const ColorSwap> swaps, Match match) {
  const uint32_t compared = match == Match::rgb ? 0x00FFFFFF : 0xFFFFFFFF;
  transform(out, source, [&](Pixels before) {
    const Pixels key = hn::And(before, pixels(compared));
    Pixels after = match == Match::rgb ? with_alpha(before, pixels(0xFF000000)) : before;
    for (const ColorSwap& swap : swaps) {
      const auto matches = key == pixels(std::bit_cast<uint32_t>(swap.from) & compared);
      after = hn::IfThenElse(matches, pixels(std::bit_cast<uint32_t>(swap.to)), after);
    }
    if (match == Match::rgba) return after;
    const Pixels alpha =
        per_channel(before, after, [](Channels a, Channels b) { return divide_by_255(a * b + channels(127)); });
    return hn::IfThenElse(is_clear(before), before, with_alpha(after, alpha));
  });
}

}  // namespace spritebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spritebake {

HWY_EXPORT(recolor_kernel);

void recolor_pixels(std::span<Rgba> out, std::span<const Rgba> source, std::span<const ColorSwap> swaps, Match match) {
  assert(out.size() == source.size());
  HWY_DYNAMIC_DISPATCH(recolor_kernel)(out, source, swaps, match);
}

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
#endif

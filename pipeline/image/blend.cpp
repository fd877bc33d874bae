// A vector holds whole pixels as 32-bit lanes. For arithmetic it is split into two vectors of 16-bit lanes, one of red
// and blue and one of green and alpha, so no byte ever crosses a lane.
#include "image/blend.hpp"

#include <algorithm>
#include <bit>
#include <cassert>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/blend.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

#include "image/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spritebake::HWY_NAMESPACE {
namespace {

HWY_INLINE Pixels multiply_pygame(Pixels a, Pixels b) {
  return per_channel(a, b, [](Channels x, Channels y) { return hn::ShiftRight<8>(x * y + channels(255)); });
}

HWY_INLINE Pixels multiply_exact(Pixels a, Pixels b) {
  return per_channel(a, b, [](Channels x, Channels y) { return divide_by_255(x * y + channels(127)); });
}

HWY_INLINE Pixels pygame_over(Pixels target, Pixels source, Channels opacity) {
  // Most of a layer is clear, and there the sums below come to this.
  if (hn::AllTrue(PixelTag(), is_clear(source))) return hn::IfThenElse(is_clear(target), source, target);
  const Channels sa = divide_by_255(alpha_channels(source) * opacity);
  const Channels da = alpha_channels(target);
  // d + (((s - d) * sa + s) >> 8), rearranged so that every term is unsigned and the sum fits 16 bits.
  const Channels source_weight = sa + channels(1);
  const Channels target_weight = channels(256) - sa;
  const Pixels mixed = per_channel(
      target, source, [&](Channels d, Channels s) { return hn::ShiftRight<8>(s * source_weight + d * target_weight); });
  const Pixels alpha = hn::ShiftLeft<24>(as_pixels(sa + da - divide_by_255(sa * da)));
  return with_alpha(hn::IfThenElse(is_clear(target), source, mixed), alpha);
}

HWY_INLINE Pixels towards_white(Pixels source, Channels weight) {
  return per_channel(source, source, [&](Channels s, Channels /*the same*/) {
    return channels(255) - divide_by_255((channels(255) - s) * weight);
  });
}

HWY_INLINE Pixels least(Pixels a, Pixels b) {
  return per_channel(a, b, [](Channels x, Channels y) { return hn::Min(x, y); });
}

}  // namespace

void blend_kernel(std::span<Rgba> target, std::span<const Rgba> source, Blend mode, uint8_t opacity) {
  const auto apply = [&](auto operation) { combine(target, target, source, operation); };
  const Channels fade = channels(opacity);
  switch (mode) {
    case Blend::replace: return apply([](Pixels d, Pixels s) { return hn::IfThenElse(is_clear(s), d, s); });
    case Blend::pygame_over: return apply([&](Pixels d, Pixels s) { return pygame_over(d, s, fade); });
    case Blend::pygame_mask: return apply([](Pixels d, Pixels s) { return multiply_pygame(d, s); });
    case Blend::pygame_multiply: return apply([](Pixels d, Pixels s) { return with_alpha(multiply_pygame(d, s), d); });
    // Taking no more than there is room for, no channel carries into the next.
    case Blend::pygame_add: return apply([](Pixels d, Pixels s) { return with_alpha(d + least(s, hn::Not(d)), d); });
    case Blend::pygame_subtract: return apply([](Pixels d, Pixels s) { return with_alpha(d - least(s, d), d); });
    case Blend::pygame_min: return apply([](Pixels d, Pixels s) { return least(d, s); });
    case Blend::faded_mask:
      return apply([&](Pixels d, Pixels s) { return multiply_pygame(d, towards_white(s, fade)); });
    case Blend::weighted_multiply:
      return apply([&](Pixels d, Pixels s) {
        return with_alpha(multiply_pygame(d, towards_white(s, divide_by_255(alpha_channels(s) * fade))), d);
      });
    default: assert(false);
  }
}

void tint_kernel(std::span<Rgba> out, std::span<const Rgba> source, Rgba color, Rounding rounding) {
  const Pixels tint = pixels(std::bit_cast<uint32_t>(color));
  if (rounding == Rounding::pygame) return transform(out, source, [&](Pixels p) { return multiply_pygame(p, tint); });
  transform(out, source, [&](Pixels p) { return multiply_exact(p, tint); });
}

}  // namespace spritebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spritebake {
namespace {

// The modes from `Blend::over` on round exactly. They divide by a value of each pixel, so they are plain loops.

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

}  // namespace

static_assert(std::endian::native == std::endian::little, "the kernels take alpha to be a pixel's high byte");

HWY_EXPORT(blend_kernel);
HWY_EXPORT(tint_kernel);

bool ignores_clear_source(Blend mode) {
  const bool is_exact = mode >= Blend::over && mode != Blend::mask;
  return is_exact || mode == Blend::replace || mode == Blend::pygame_add || mode == Blend::pygame_subtract ||
         mode == Blend::weighted_multiply;
}

void blend_pixels(std::span<Rgba> target, std::span<const Rgba> source, Blend mode, uint8_t opacity) {
  assert(target.size() == source.size());
  if (mode >= Blend::over) return composite_pixels(target, source, mode, opacity);
  HWY_DYNAMIC_DISPATCH(blend_kernel)(target, source, mode, opacity);
}

void tint_pixels(std::span<Rgba> out, std::span<const Rgba> source, Rgba color, Rounding rounding) {
  assert(out.size() == source.size());
  HWY_DYNAMIC_DISPATCH(tint_kernel)(out, source, color, rounding);
}

}  // namespace spritebake
#endif

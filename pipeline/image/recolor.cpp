#include "image/recolor.hpp"

#include <bit>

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
    Pixels after = before;
    for (const ColorSwap& swap : swaps) {
      const auto matches = key == pixels(std::bit_cast<uint32_t>(swap.from) & compared);
      after = hn::IfThenElse(matches, pixels(std::bit_cast<uint32_t>(swap.to)), after);
    }
    return match == Match::rgb ? hn::IfThenElse(is_clear(before), before, with_alpha(after, before)) : after;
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

}  // namespace spritebake
#endif

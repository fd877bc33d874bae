// Vectors of pixels, for the kernels. Highway includes this once for each target, hence the toggling guard.
#if defined(SPRITEBAKE_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SPRITEBAKE_LANES_INL
#undef SPRITEBAKE_LANES_INL
#else
#define SPRITEBAKE_LANES_INL
#endif

#include <hwy/highway.h>

#include <cstring>
#include <span>

#include "image/image.hpp"

HWY_BEFORE_NAMESPACE();
namespace spritebake::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using PixelTag = hn::ScalableTag<uint32_t>;
#if HWY_TARGET == HWY_SCALAR
using ChannelTag = PixelTag;  // A single lane cannot be split, so there the channels take turns.
#else
using ChannelTag = hn::Repartition<uint16_t, PixelTag>;
#endif
/// One pixel a lane.
using Pixels = hn::Vec<PixelTag>;
/// Two channels of each pixel, widened to 16 bits.
using Channels = hn::Vec<ChannelTag>;

constexpr size_t pixel_lanes = hn::MaxLanes(PixelTag());

HWY_INLINE Pixels pixels(uint32_t value) { return hn::Set(PixelTag(), value); }
HWY_INLINE Channels channels(uint16_t value) { return hn::Set(ChannelTag(), value); }

template <class Vector>
HWY_INLINE Pixels as_pixels(Vector vector) {
  return hn::BitCast(PixelTag(), vector);
}

HWY_INLINE Pixels load(const Rgba* from) { return hn::LoadU(PixelTag(), reinterpret_cast<const uint32_t*>(from)); }
HWY_INLINE void store(Pixels value, Rgba* to) { hn::StoreU(value, PixelTag(), reinterpret_cast<uint32_t*>(to)); }

/// Fewer pixels than a vector holds; the other lanes are 0,0,0,0.
HWY_INLINE Pixels load_part(std::span<const Rgba> from) {
  Rgba padded[pixel_lanes] = {};
  std::memcpy(padded, from.data(), from.size_bytes());
  return load(padded);
}

HWY_INLINE hn::Mask<PixelTag> is_clear(Pixels p) { return hn::ShiftRight<24>(p) == pixels(0); }

HWY_INLINE Pixels with_alpha(Pixels colors, Pixels alpha) {
  return hn::Or(hn::And(colors, pixels(0x00FFFFFF)), hn::And(alpha, pixels(0xFF000000)));
}

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE Channels alpha_channels(Pixels p) { return hn::ShiftRight<24>(p); }
HWY_INLINE Channels divide_by_255(Channels value) { return pixels(hn::GetLane(value) / 255); }

template <class Operation>
HWY_INLINE Pixels per_channel(Pixels a, Pixels b, Operation operation) {
  Pixels result = pixels(0);
  for (int shift = 0; shift < 32; shift += 8) {
    const auto channel = [&](Pixels p) { return hn::And(hn::ShiftRightSame(p, shift), pixels(255)); };
    result = hn::Or(result, hn::ShiftLeftSame(operation(channel(a), channel(b)), shift));
  }
  return result;
}

#else

/// Each pixel's alpha, in both of its 16-bit lanes.
HWY_INLINE Channels alpha_channels(Pixels p) {
  const Pixels alpha = hn::ShiftRight<24>(p);
  return hn::BitCast(ChannelTag(), hn::Or(alpha, hn::ShiftLeft<16>(alpha)));
}

/// Floors, and is exact for every 16-bit value.
HWY_INLINE Channels divide_by_255(Channels value) { return hn::ShiftRight<7>(hn::MulHigh(value, channels(0x8081))); }

/// Applies `operation`, whose results must fit 8 bits, to each channel of two pixels.
template <class Operation>
HWY_INLINE Pixels per_channel(Pixels a, Pixels b, Operation operation) {
  const Channels x = hn::BitCast(ChannelTag(), a);
  const Channels y = hn::BitCast(ChannelTag(), b);
  const Channels red_blue = operation(hn::And(x, channels(255)), hn::And(y, channels(255)));
  const Channels green_alpha = operation(hn::ShiftRight<8>(x), hn::ShiftRight<8>(y));
  return as_pixels(hn::Or(red_blue, hn::ShiftLeft<8>(green_alpha)));
}

#endif

/// out[i] = operation(a[i], b[i]). All three have one length, and `out` may be `a`.
template <class Operation>
HWY_INLINE void combine(std::span<Rgba> out, std::span<const Rgba> a, std::span<const Rgba> b, Operation operation) {
  size_t i = 0;
  for (; i + pixel_lanes <= out.size(); i += pixel_lanes) store(operation(load(&a[i]), load(&b[i])), &out[i]);
  if (i == out.size()) return;
  Rgba rest[pixel_lanes];
  store(operation(load_part(a.subspan(i)), load_part(b.subspan(i))), rest);
  std::memcpy(&out[i], rest, out.subspan(i).size_bytes());
}

/// out[i] = operation(in[i]).
template <class Operation>
HWY_INLINE void transform(std::span<Rgba> out, std::span<const Rgba> in, Operation operation) {
  combine(out, in, in, [&](Pixels p, Pixels /*the same*/) { return operation(p); });
}

}  // namespace spritebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

#include "image/nearest.hpp"

#include <algorithm>
#include <bit>
#include <climits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/nearest.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace spritebake::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The squared distance is |entry|^2 - 2 entry.tone + |tone|^2. The last term is the same for every entry, so an
/// entry's score leaves it out. The low byte of a score holds the entry's index, so the lowest score identifies the
/// same entry at any vector width.
void nearest_kernel(const NearestFinder::Entries& all, const NearestFinder::Entries& opaque,
                    std::span<const Tone> tones, std::span<uint8_t> indices) {
  const hn::CappedTag<int32_t, 16> words;
  for (size_t i = 0; i < tones.size(); ++i) {
    const NearestFinder::Entries& entries = tones[i][3] == opaque_tone && !opaque.bias.empty() ? opaque : all;
    auto least = hn::Set(words, INT_MAX);
#if HWY_TARGET == HWY_SCALAR
    for (size_t at = 0; at < entries.bias.size(); ++at) {
      const int product = entries.red_green[2 * at] * tones[i][0] + entries.red_green[2 * at + 1] * tones[i][1] +
                          entries.blue_alpha[2 * at] * tones[i][2] + entries.blue_alpha[2 * at + 1] * tones[i][3];
      least = hn::Min(least, hn::Set(words, entries.bias[at] - 16 * product));
    }
#else
    const hn::Repartition<int16_t, decltype(words)> halves;
    // Entries are stored times 32 and the tone is scaled by -16, so each product is scaled by -512.
    // That is the -2 of the formula, shifted past the index byte.
    Tone scaled = tones[i];
    for (int16_t& channel : scaled) channel = static_cast<int16_t>(-16 * channel);
    const auto pairs = std::bit_cast<std::array<int32_t, 2>>(scaled);
    const auto red_green = hn::BitCast(halves, hn::Set(words, pairs[0]));
    const auto blue_alpha = hn::BitCast(halves, hn::Set(words, pairs[1]));
    for (size_t at = 0; at < entries.bias.size(); at += hn::Lanes(words)) {
      auto second = hn::Zero(words);
      auto first = hn::ReorderWidenMulAccumulate(words, hn::LoadU(halves, &entries.red_green[2 * at]), red_green,
                                                 hn::Zero(words), second);
      first = hn::ReorderWidenMulAccumulate(words, hn::LoadU(halves, &entries.blue_alpha[2 * at]), blue_alpha, first,
                                            second);
      least = hn::Min(least, hn::Add(hn::RearrangeToOddPlusEven(first, second), hn::LoadU(words, &entries.bias[at])));
    }
#endif
    indices[i] = static_cast<uint8_t>(hn::GetLane(hn::MinOfLanes(words, least)) & 255);
  }
}

}  // namespace spritebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spritebake {

HWY_EXPORT(nearest_kernel);

NearestFinder::NearestFinder(std::span<const Tone> palette) {
  for (Entries* entries : {&all_, &opaque_}) {
    const auto add = [&](size_t index) {
      const Tone& tone = palette[index];
      for (size_t i = 0; i < tone.size(); ++i)
        (i < 2 ? entries->red_green : entries->blue_alpha).push_back(static_cast<int16_t>(32 * tone[i]));
      entries->bias.push_back(squared_distance(tone, {}) * 256 + static_cast<int>(index));
    };
    for (size_t i = 0; i < palette.size(); ++i) {
      if (entries == &all_ || palette[i][3] == opaque_tone) add(i);
    }
    while (entries->bias.size() % 16 != 0) add(static_cast<size_t>(entries->bias.back() & 255));
  }
}

void NearestFinder::find(std::span<const Tone> tones, std::span<uint8_t> indices) const {
  assert(tones.size() == indices.size());
  HWY_DYNAMIC_DISPATCH(nearest_kernel)(all_, opaque_, tones, indices);
}

}  // namespace spritebake
#endif

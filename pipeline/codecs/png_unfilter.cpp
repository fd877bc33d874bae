// Undoes PNG's row filters for 8-bit RGBA, which most sprites are. lodepng's loops move a byte at a time.
#include <algorithm>
#include <cstring>
#include <vector>

#include "codecs/png_format.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/png_unfilter.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace spritebake::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A vector holds the channels of one pixel, widened to 16 bits.
// Each pixel depends on its left neighbour, so a wider vector would not help.
using WideTag = hn::CappedTag<int16_t, sizeof(Rgba)>;
using ByteTag = hn::Rebind<uint8_t, WideTag>;
using Wide = hn::Vec<WideTag>;

enum Filter : uint8_t { none, sub, up, average, paeth };

HWY_INLINE Wide widened(const uint8_t* bytes) { return hn::PromoteTo(WideTag(), hn::LoadU(ByteTag(), bytes)); }

template <Filter filter>
HWY_INLINE Wide prediction(Wide left, Wide above, Wide corner) {
  if (filter == sub) return left;
  if (filter == average) return hn::ShiftRight<1>(left + above);
  // The Paeth predictor, rearranged so that few operations depend on the pixel to the left.
  const Wide pivot = (corner + corner + corner - above) - left;
  const Wide low = hn::Min(left, above);
  const Wide high = hn::Max(left, above);
  return hn::IfThenElse(low < pivot, hn::IfThenElse(pivot < high, corner, low), high);
}

/// `repeats_left` tells whether the `stretch` bytes from `at` all decode to copies of the pixel on their left.
/// That is common in a sprite's transparent margins.
constexpr size_t stretch = 32;
template <Filter filter>
HWY_INLINE bool repeats_left(const uint8_t* filtered, const uint8_t* row_above, size_t at) {
  constexpr uint8_t zeros[stretch] = {};
  if (filter == average || at == 0 || std::memcmp(&filtered[at], zeros, stretch) != 0) return false;
  return filter == sub || std::memcmp(&row_above[at], &row_above[at - sizeof(Rgba)], stretch) == 0;
}

/// Unfilters one row. `row` may overlap `filtered` if it starts at or before it.
/// On a SIMD target with a single lane, the channels are processed one after another.
template <Filter filter>
HWY_INLINE void add_predictions(std::span<uint8_t> row, const uint8_t* filtered, const uint8_t* row_above) {
  constexpr size_t lanes = hn::MaxLanes(WideTag());
  if (lanes < sizeof(Rgba)) filtered = static_cast<const uint8_t*>(std::memmove(row.data(), filtered, row.size()));
  for (size_t channel = 0; channel < sizeof(Rgba); channel += lanes) {
    Wide left = hn::Zero(WideTag());
    Wide corner = left;
    for (size_t at = channel; at < row.size();) {
      const size_t end = std::min(at + stretch, row.size());
      if (lanes == sizeof(Rgba) && end == at + stretch && repeats_left<filter>(filtered, row_above, at)) {
        for (; at < end; at += sizeof(Rgba)) hn::StoreU(hn::DemoteTo(ByteTag(), left), ByteTag(), &row[at]);
      }
      for (; at < end; at += sizeof(Rgba)) {
        const Wide above = widened(&row_above[at]);
        left = hn::And(widened(&filtered[at]) + prediction<filter>(left, above, corner), hn::Set(WideTag(), 255));
        corner = above;
        hn::StoreU(hn::DemoteTo(ByteTag(), left), ByteTag(), &row[at]);
      }
    }
  }
}

HWY_INLINE void add_row_above(std::span<uint8_t> row, const uint8_t* filtered, const uint8_t* row_above) {
  const hn::CappedTag<uint8_t, stretch> tag;
  size_t at = 0;
  for (; at + hn::Lanes(tag) <= row.size(); at += hn::Lanes(tag))
    hn::StoreU(hn::LoadU(tag, &filtered[at]) + hn::LoadU(tag, &row_above[at]), tag, &row[at]);
  for (; at < row.size(); ++at) row[at] = static_cast<uint8_t>(filtered[at] + row_above[at]);
}

}  // namespace

bool unfilter_kernel(Image& image, std::span<const uint8_t> rows) {
  const std::vector<uint8_t> zeros(static_cast<size_t>(image.width()) * sizeof(Rgba));
  const uint8_t* above = zeros.data();
  for (int y = 0; y < image.height(); ++y) {
    const std::span row(reinterpret_cast<uint8_t*>(image.row(y).data()), zeros.size());
    switch (rows[0]) {
      case none: std::memmove(row.data(), &rows[1], row.size()); break;
      case sub: add_predictions<sub>(row, &rows[1], above); break;
      case up: add_row_above(row, &rows[1], above); break;
      case average: add_predictions<average>(row, &rows[1], above); break;
      case paeth: add_predictions<paeth>(row, &rows[1], above); break;
      default: return false;
    }
    above = row.data();
    rows = rows.subspan(1 + row.size());
  }
  return true;
}

}  // namespace spritebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spritebake {

HWY_EXPORT(unfilter_kernel);

bool unfilter_rows(Image& image, std::span<const uint8_t> rows) {
  return HWY_DYNAMIC_DISPATCH(unfilter_kernel)(image, rows);
}

}  // namespace spritebake
#endif

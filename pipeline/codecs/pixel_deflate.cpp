// Deflates rows of RGBA pixels, looking for matches only at pixel boundaries. That leaves a quarter of the positions to
// try. docs/performance.md compares the time and the size with libdeflate's.
//
// Matching is greedy. Three hash tables give the last position that started with the same one, two and four pixels.
// A short match is taken only if it saves bits. Each match is then extended over the equal bytes around it.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <utility>

#include "codecs/deflate.hpp"
#include "codecs/deflate_blocks.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/pixel_deflate.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace spritebake::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr uint32_t pixel_size = 4;
constexpr uint32_t longest_pixel_match = BlockWriter::longest_match / pixel_size * pixel_size;

template <class Word>
HWY_INLINE Word word_at(const char* bytes) {
  Word word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

using RunTag = hn::CappedTag<uint32_t, pixel_read_ahead / pixel_size>;
constexpr auto run_size = static_cast<uint32_t>(hn::MaxLanes(RunTag())) * pixel_size;

/// How many of the first `run_size` bytes are the same, in whole pixels.
HWY_INLINE uint32_t common_run(const char* a, const char* b) {
#if HWY_TARGET == HWY_SCALAR
  return word_at<uint32_t>(a) == word_at<uint32_t>(b) ? pixel_size : 0;
#else
  const hn::Repartition<uint8_t, RunTag> bytes;
  const auto first = hn::BitCast(RunTag(), hn::LoadU(bytes, reinterpret_cast<const uint8_t*>(a)));
  const auto second = hn::BitCast(RunTag(), hn::LoadU(bytes, reinterpret_cast<const uint8_t*>(b)));
  uint8_t same[8] = {};
  hn::StoreMaskBits(RunTag(), first == second, same);
  return static_cast<uint32_t>(hwy::Num0BitsBelowLS1Bit_Nonzero32(same[0] + 1U)) * pixel_size;
#endif
}

/// The length in bytes of the match between `a` and `b`. It counts whole pixels, and is at most `most`.
/// `first_run` is the result of `common_run(a, b)`.
HWY_INLINE uint32_t common_length(const char* a, const char* b, uint32_t first_run, uint32_t most) {
  uint32_t length = first_run;
  for (uint32_t run = first_run; run == run_size && length < most; length += run)
    run = common_run(a + length, b + length);
  return std::min(length, most);
}

/// A branchless `condition ? yes : no`. Compilers would emit a branch, which pixel data makes hard to predict.
HWY_INLINE uint32_t choose(bool condition, uint32_t yes, uint32_t no) {
  return no ^ ((yes ^ no) & (0U - uint32_t{condition}));
}

/// The hash tables of earlier positions. Positions are stored modulo 2^16, so a distance may be wrong.
/// The caller detects that when it compares the pixels.
class History {
 public:
  struct Distances {
    uint16_t one;
    uint16_t two;
    uint16_t four;
  };

  /// Records `place` in each table, and returns the distance to the last position that had the same hash there.
  HWY_INLINE Distances visit(const char* bytes, uint32_t place) {
    const uint64_t two = word_at<uint64_t>(bytes + place) * 0x9E3779B97F4A7C15;
    const uint64_t four = two + word_at<uint64_t>(bytes + place + 8) * 0xC2B2AE3D27D4EB4F;
    const auto swap = [&](uint16_t& last) {
      return static_cast<uint16_t>(place - std::exchange(last, static_cast<uint16_t>(place)));
    };
    return {swap(ones_[word_at<uint32_t>(bytes + place) * 0x9E3779B1 >> 17]), swap(twos_[two >> 50]),
            swap(fours_[four >> 50])};
  }

 private:
  uint16_t ones_[1 << 15] = {};
  uint16_t twos_[1 << 14] = {};
  uint16_t fours_[1 << 14] = {};
};

/// Writes a match of `length` bytes at `place`, extended over the equal bytes before and after it.
/// Returns how many bytes it consumed from `place` on, which is a whole number of pixels.
HWY_INLINE uint32_t write_stretched(const char* bytes, uint32_t place, uint32_t end, uint32_t length, uint32_t distance,
                                    BlockWriter& out) {
  const char* here = bytes + place;
  const char* source = here - distance;
  if (HWY_UNLIKELY(length == longest_pixel_match)) {
    // Split a long match into parts of deflate's maximum length, whose code needs no extra bits.
    length = common_length(here, source, run_size, end - place);
    for (uint32_t left = length; left > 0;) {
      const uint32_t part = left <= BlockWriter::longest_match ? left : std::min(left - 3, BlockWriter::longest_match);
      out.make_room(1);
      out.match(part, distance);
      left -= part;
    }
    return length;
  }
  uint32_t before = 0;
  while (HWY_UNLIKELY(before < 3 && place - before > distance &&
                      out.take_back(static_cast<uint8_t>(*(source - before - 1)))))
    ++before;
  if (HWY_LIKELY(here[length] != source[length] || place + length == end)) {
    out.match(before + length, distance);
    return length;
  }
  const uint32_t difference = word_at<uint32_t>(here + length) ^ word_at<uint32_t>(source + length);
  const auto after = static_cast<uint32_t>(std::countr_zero(difference | 1U << 24)) / 8;
  out.match(before + length + after, distance);
  for (uint32_t at = length + after; at < length + pixel_size; ++at) out.literal(static_cast<uint8_t>(here[at]));
  return length + pixel_size;
}

HWY_NOINLINE void deflate_row(const char* bytes, uint32_t place, uint32_t end, History& history, BlockWriter& out) {
  out.make_room(1);
  out.literal(static_cast<uint8_t>(bytes[place++]));
  while (place < end) {
    out.make_room(2 * pixel_size);
    const char* here = bytes + place;
    const auto pixel = word_at<uint32_t>(here);
    const uint32_t reach = std::min(place, BlockWriter::farthest_match);
    const auto [one, two, four] = history.visit(bytes, place);
    // The mask is 0 for a distance outside the window, so that such a source is neither read nor counted as a match.
    const auto if_near = [&](uint32_t distance) { return 0U - uint32_t{distance - 1 < reach}; };
    if (((pixel ^ word_at<uint32_t>(here - (one & if_near(one)))) | ~if_near(one)) != 0) {
      out.literals(pixel);
      place += pixel_size;
      continue;
    }
    const char* like_two = here - (two & if_near(two));
    const char* like_four = here - (four & if_near(four));
    uint32_t by_two = common_run(here, like_two) & if_near(two);
    uint32_t by_four = common_run(here, like_four) & if_near(four);
    const uint32_t most = std::min(end - place, longest_pixel_match);
    if (HWY_UNLIKELY(std::max(by_two, by_four) == run_size || most < run_size)) {
      by_two = common_length(here, like_two, by_two, most);
      by_four = two == four ? 0 : common_length(here, like_four, by_four, most);
    }
    uint32_t length = std::max(by_two, pixel_size);
    uint32_t distance = choose(by_four > length, four, choose(by_two > pixel_size, two, one));
    length = std::max(length, by_four);
    // The previous pixel is the cheapest source to encode, so it wins even if its match is a pixel shorter.
    if (HWY_UNLIKELY(one == pixel_size && distance != pixel_size)) {
      const uint32_t run = common_length(here, here - pixel_size, common_run(here, here - pixel_size), most);
      distance = choose(run + pixel_size >= length, pixel_size, distance);
      length = choose(run + pixel_size >= length, run, length);
    }
    if (!out.match_pays(here, length / pixel_size, distance)) {
      out.literals(pixel);
      place += pixel_size;
      continue;
    }
    length = write_stretched(bytes, place, end, length, distance, out);
    // Only the end of a long match is added to the hash tables.
    // The rest is already there from the match's source, or is a run of one colour.
    const uint32_t noted = std::min(length - pixel_size, distance == pixel_size ? 16U : 128U);
    place += length;
    for (uint32_t inside = place - noted; inside < place; inside += pixel_size) history.visit(bytes, inside);
  }
}

}  // namespace

void deflate_kernel(std::string_view rows, size_t row_size, BlockWriter& out) {
  constexpr size_t bytes_between_prices = 8000;
  const auto history = std::make_unique<History>();
  for (size_t start = 0, priced = 0; start < rows.size(); start += row_size) {
    if (start - priced >= bytes_between_prices) {
      out.update_prices();
      priced = start;
    }
    deflate_row(rows.data(), static_cast<uint32_t>(start), static_cast<uint32_t>(start + row_size), *history, out);
  }
  out.end_block();
}

}  // namespace spritebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spritebake {

HWY_EXPORT(deflate_kernel);

std::string deflate_pixel_rows(std::string_view rows, size_t row_size) {
  BlockWriter out(BlockWriter::Output::written);
  HWY_DYNAMIC_DISPATCH(deflate_kernel)(rows, row_size, out);
  return out.take_piece();
}

size_t deflated_pixel_rows_size(std::string_view rows, size_t row_size) {
  BlockWriter out(BlockWriter::Output::counted);
  HWY_DYNAMIC_DISPATCH(deflate_kernel)(rows, row_size, out);
  return out.size();
}

}  // namespace spritebake
#endif

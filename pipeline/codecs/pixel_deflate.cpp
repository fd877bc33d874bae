// Deflates rows of RGBA pixels, looking for matches at whole pixels only. That leaves a quarter of the places to try,
// and is three times as fast as libdeflate's level 4 for about as many bytes.
// Greedy matching. Three hash tables give the last place that started with the same one, two and four pixels.
// A short match is taken only if it saves bits, and each match is stretched to the bytes around it.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <tuple>
#include <utility>

#include "codecs/deflate.hpp"
#include "codecs/deflate_blocks.hpp"

namespace spritebake {
namespace {

constexpr uint32_t pixel_size = 4;
constexpr uint32_t longest_pixel_match = BlockWriter::longest_match / pixel_size * pixel_size;

template <class Word>
Word word_at(const char* bytes) {
  Word word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

/// In bytes, of whole pixels, and at most `most`.
uint32_t common_length(const char* a, const char* b, uint32_t most) {
  uint32_t length = 0;
  for (; length < most; length += sizeof(uint64_t)) {
    const uint64_t difference = word_at<uint64_t>(a + length) ^ word_at<uint64_t>(b + length);
    if (difference == 0) continue;
    length += static_cast<uint32_t>(difference) == 0 ? pixel_size : 0;
    break;
  }
  return std::min(length, most);
}

/// Places are kept modulo 2^16. So a distance may be wrong, which the comparison of the pixels then shows.
class History {
 public:
  struct Distances {
    uint16_t one;
    uint16_t two;
    uint16_t four;
  };

  /// Notes the pixels at `place`, and returns how far back each table last saw their like.
  Distances visit(const char* bytes, uint32_t place) {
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

void write_literals(const char* bytes, uint32_t count, BlockWriter& out) {
  for (const char byte : std::string_view(bytes, count)) out.literal(static_cast<uint8_t>(byte));
}

/// Writes a match that covers `length` bytes from `place`, and as many around them as it can. Returns how far it got,
/// which is to the end of a pixel.
uint32_t write_stretched(const char* bytes, uint32_t place, uint32_t end, uint32_t length, uint32_t distance,
                         BlockWriter& out) {
  const char* here = bytes + place;
  const char* source = here - distance;
  if (length == longest_pixel_match) {
    // The longest length has a code with no extra bits.
    length = common_length(here, source, end - place);
    for (uint32_t left = length; left > 0;) {
      const uint32_t part = left <= BlockWriter::longest_match ? left : std::min(left - 3, BlockWriter::longest_match);
      if (out.symbols() == BlockWriter::capacity) out.end_block();
      out.match(part, distance);
      left -= part;
    }
    return length;
  }
  uint32_t before = 0;
  while (before < 3 && place - before > distance && out.take_back(static_cast<uint8_t>(*(source - before - 1))))
    ++before;
  const uint32_t difference = word_at<uint32_t>(here + length) ^ word_at<uint32_t>(source + length);
  const uint32_t after = place + length < end ? static_cast<uint32_t>(std::countr_zero(difference | 1U << 24)) / 8 : 0;
  out.match(before + length + after, distance);
  if (after == 0) return length;
  write_literals(here + length + after, pixel_size - after, out);
  return length + pixel_size;
}

void deflate_row(const char* bytes, uint32_t place, uint32_t end, History& history, BlockWriter& out) {
  if (out.symbols() == BlockWriter::capacity) out.end_block();
  out.literal(static_cast<uint8_t>(bytes[place++]));
  while (place < end) {
    if (out.symbols() + 2 * pixel_size > BlockWriter::capacity) out.end_block();
    const char* here = bytes + place;
    const auto in_reach = [&](uint32_t distance) {
      return distance - 1 < std::min(place, BlockWriter::farthest_match);
    };
    const auto [one, two, four] = history.visit(bytes, place);
    if (!in_reach(one) || word_at<uint32_t>(here) != word_at<uint32_t>(here - one)) {
      write_literals(here, pixel_size, out);
      place += pixel_size;
      continue;
    }
    uint32_t length = pixel_size;
    uint32_t distance = one;
    const uint32_t most = std::min(end - place, longest_pixel_match);
    for (const uint32_t other : {two, four}) {
      const uint32_t found = in_reach(other) && length < most ? common_length(here, here - other, most) : 0;
      if (found > length) std::tie(length, distance) = std::pair(found, other);
    }
    // The pixel before is the cheapest source, so it wins even if its run is a pixel shorter.
    if (one == pixel_size && distance != pixel_size) {
      const uint32_t run = common_length(here, here - pixel_size, most);
      if (run + pixel_size >= length) std::tie(length, distance) = std::pair(run, pixel_size);
    }
    if (length <= 2 * pixel_size && !out.match_pays({here, length}, distance)) {
      write_literals(here, pixel_size, out);
      place += pixel_size;
      continue;
    }
    length = write_stretched(bytes, place, end, length, distance, out);
    // Of a long match only the end is noted: the rest is known from its source, or is a run of one colour.
    const uint32_t noted = std::min(length - pixel_size, distance == pixel_size ? 16U : 128U);
    place += length;
    for (uint32_t inside = place - noted; inside < place; inside += pixel_size) history.visit(bytes, inside);
  }
}

}  // namespace

std::string deflate_pixel_rows(std::string_view rows, size_t row_size) {
  constexpr size_t bytes_between_prices = 8000;
  const auto history = std::make_unique<History>();
  BlockWriter out;
  for (size_t start = 0, priced = 0; start < rows.size(); start += row_size) {
    if (start - priced >= bytes_between_prices) {
      out.update_prices();
      priced = start;
    }
    deflate_row(rows.data(), static_cast<uint32_t>(start), static_cast<uint32_t>(start + row_size), *history, out);
  }
  return out.take_piece();
}

}  // namespace spritebake

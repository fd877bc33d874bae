// Deflates rows of RGBA pixels, looking for matches of whole pixels only. That leaves a quarter of the places to try,
// and is three times as fast as libdeflate's level 4 for about as many bytes.
// Greedy matching. Three hash tables give the last place that started with the same one, two and four pixels.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "codecs/deflate.hpp"

namespace spritebake {
namespace {

// Writes deflate blocks (RFC 1951) with a Huffman code of their own, from literals and matches that the caller found.

class BlockWriter {
 public:
  static constexpr uint32_t longest_match = 258;
  static constexpr uint32_t farthest_match = 32768;
  /// The most calls to `literal` and `match` between two to `end_block`.
  static constexpr size_t capacity = 1 << 16;

  size_t symbols() const { return count_; }

  void literal(uint8_t byte) {
    ++literal_counts_[byte];
    symbols_[count_++] = byte | no_distance << 10;
  }
  /// `length` is from 3 on, and `distance` from 1.
  void match(uint32_t length, uint32_t distance) {
    const uint32_t code = distance_code(distance - 1);
    ++length_counts_[length];
    ++distance_counts_[code];
    symbols_[count_++] = (256 + length) | code << 10 | (distance - 1) << 15;
  }

  void end_block();
  /// The blocks as a piece in the sense of deflate.hpp.
  std::string take_piece();

 private:
  static constexpr uint32_t no_distance = 31;

  static uint32_t distance_code(uint32_t less_one) {
    const auto extra_bits = static_cast<uint32_t>(std::bit_width(less_one | 2)) - 2;
    return 2 * extra_bits + (less_one >> extra_bits);
  }

  /// A literal or 256 + a length in bits 0 to 9, a distance's code in 10 to 14, and the distance less one above.
  std::unique_ptr<uint32_t[]> symbols_ = std::make_unique_for_overwrite<uint32_t[]>(capacity);
  size_t count_ = 0;
  std::array<uint32_t, 256> literal_counts_ = {};
  std::array<uint32_t, longest_match + 1> length_counts_ = {};
  std::array<uint32_t, 30> distance_counts_ = {};

  std::string out_;
  size_t bits_written_ = 0;
};

constexpr size_t end_of_block = 256;

/// Bits to write, the first lowest.
struct Code {
  uint32_t bits = 0;
  uint32_t length = 0;

  Code followed_by(Code next) const { return {bits | next.bits << length, length + next.length}; }
};

/// Writes eight bytes at a time, so the buffer needs that many to spare.
class BitWriter {
 public:
  BitWriter(char* buffer, size_t position) : start_(buffer), next_(buffer + position / 8), count_(position % 8) {
    waiting_ = static_cast<uint8_t>(*next_) & ((1U << count_) - 1);
  }

  /// At most 56 bits.
  void put(uint64_t bits, uint32_t length) {
    waiting_ |= bits << count_;
    count_ += length;
    std::memcpy(next_, &waiting_, sizeof waiting_);
    next_ += count_ / 8;
    waiting_ >>= count_ & 56;
    count_ %= 8;
  }
  void put(Code code) { put(code.bits, code.length); }
  size_t position() const { return static_cast<size_t>(next_ - start_) * 8 + count_; }

 private:
  char* start_;
  char* next_;
  size_t count_;
  uint64_t waiting_;
};

/// How many leaves Huffman's tree has at each depth, for two or more rising weights. Those deeper than `limit` are
/// lifted to it, and others are lowered until the code is complete again.
std::vector<uint32_t> leaves_by_depth(std::vector<uint32_t> weights, uint32_t limit) {
  const size_t leaves = weights.size();
  std::vector<uint32_t> links(2 * leaves - 1);  // a node's parent, and then its depth
  for (size_t leaf = 0, inner = leaves; weights.size() < links.size();) {
    uint32_t sum = 0;
    for (int child = 0; child < 2; ++child) {
      const bool take_leaf = leaf < leaves && (inner == weights.size() || weights[leaf] <= weights[inner]);
      const size_t node = take_leaf ? leaf++ : inner++;
      links[node] = static_cast<uint32_t>(weights.size());
      sum += weights[node];
    }
    weights.push_back(sum);
  }
  std::vector<uint32_t> counts(limit + 1);
  uint32_t filled = 0;
  for (size_t node = links.size() - 1; node-- > 0;) {
    links[node] = std::min(links[links[node]] + 1, limit);
    if (node >= leaves) continue;
    ++counts[links[node]];
    filled += 1U << (limit - links[node]);
  }
  for (; filled > 1U << limit; --filled) {
    uint32_t depth = limit - 1;
    while (counts[depth] == 0) --depth;
    --counts[depth];
    counts[depth + 1] += 2;
    --counts[limit];
  }
  return counts;
}

/// The canonical code for symbols that occur this often.
std::vector<Code> make_codes(std::span<const uint32_t> counts, uint32_t limit) {
  // Some readers refuse a code of under two symbols, so the first two always get one.
  std::vector<uint32_t> used;
  for (uint32_t symbol = 0; symbol < counts.size(); ++symbol) {
    if (counts[symbol] > 0 || symbol < 2) used.push_back(counts[symbol] << 9 | symbol);
  }
  std::sort(used.begin(), used.end());
  std::vector<uint32_t> weights(used.size());
  std::ranges::transform(used, weights.begin(), [](uint32_t entry) { return entry >> 9; });
  const std::vector<uint32_t> leaves = leaves_by_depth(std::move(weights), limit);

  std::vector<Code> codes(counts.size());
  std::vector<uint32_t> next(limit + 1);
  for (uint32_t length = 1; length <= limit; ++length) {
    next[length] = (next[length - 1] + leaves[length - 1]) * 2;
    for (uint32_t i = 0; i < leaves[length]; ++i, used.pop_back()) codes[used.back() % 512].length = length;
  }
  for (Code& code : codes) {
    uint32_t number = next[code.length]++;
    for (uint32_t bit = 0; bit < code.length; ++bit, number /= 2) code.bits = code.bits << 1 | number % 2;
  }
  return codes;
}

struct Symbol {
  uint32_t number;
  Code extra;
};

Symbol length_symbol(uint32_t length) {
  if (length == BlockWriter::longest_match) return {285, {}};
  const uint32_t above = length - 3;
  const auto extra = static_cast<uint32_t>(std::bit_width(above | 4)) - 3;
  return {257 + 4 * extra + (above >> extra), {above & ((1U << extra) - 1), extra}};
}

/// Code lengths as the header holds them: 16 repeats the last, and 17 and 18 are runs of zeros.
std::vector<Symbol> shorten_runs(std::span<const Code> codes) {
  std::vector<Symbol> symbols;
  for (size_t i = 0; i < codes.size();) {
    const uint32_t length = codes[i].length;
    uint32_t run = 1;
    while (i + run < codes.size() && codes[i + run].length == length && run < (length == 0 ? 138 : 6)) ++run;
    if (run >= 3 && length == 0) {
      symbols.push_back(run >= 11 ? Symbol{18, {run - 11, 7}} : Symbol{17, {run - 3, 3}});
    } else if (run >= 3 && i > 0 && codes[i - 1].length == length) {
      symbols.push_back({16, {run - 3, 2}});
    } else {
      symbols.push_back({length, {}});
      run = 1;
    }
    i += run;
  }
  return symbols;
}

void write_header(BitWriter& out, std::span<const Code> literals, std::span<const Code> distances) {
  while (literals.back().length == 0) literals = literals.first(literals.size() - 1);
  while (distances.back().length == 0) distances = distances.first(distances.size() - 1);
  std::vector<Code> both(literals.begin(), literals.end());
  both.insert(both.end(), distances.begin(), distances.end());
  const std::vector<Symbol> symbols = shorten_runs(both);
  std::array<uint32_t, 19> counts = {};
  for (const Symbol& symbol : symbols) ++counts[symbol.number];
  const std::vector<Code> codes = make_codes(counts, 7);

  out.put(0b100, 3);  // not final, and with a code of its own
  out.put(literals.size() - 257, 5);
  out.put(distances.size() - 1, 5);
  out.put(code_length_order.size() - 4, 4);
  for (const uint8_t symbol : code_length_order) out.put(codes[symbol].length, 3);
  for (const Symbol& symbol : symbols) out.put(codes[symbol.number].followed_by(symbol.extra));
}

void BlockWriter::end_block() {
  if (count_ == 0) return;
  std::array<uint32_t, 286> counts = {};
  std::ranges::copy(literal_counts_, counts.begin());
  counts[end_of_block] = 1;
  for (uint32_t length = 3; length <= longest_match; ++length) {
    counts[length_symbol(length).number] += length_counts_[length];
  }
  const std::vector<Code> literals = make_codes(counts, 15);
  const std::vector<Code> distances = make_codes(distance_counts_, 15);

  // Tables for the fields of a symbol. `no_distance` writes nothing, so a literal needs no branch.
  std::array<Code, 256 + longest_match + 1> first;
  std::copy_n(literals.begin(), 256, first.begin());
  for (uint32_t length = 3; length <= longest_match; ++length) {
    const Symbol symbol = length_symbol(length);
    first[256 + length] = literals[symbol.number].followed_by(symbol.extra);
  }
  struct Distance {
    Code code;
    uint32_t extra_mask = 0;
    uint32_t length = 0;
  };
  std::array<Distance, 32> second;
  for (uint32_t code = 0; code < distances.size(); ++code) {
    const uint32_t extra = std::max(code / 2, 1U) - 1;
    second[code] = {distances[code], (1U << extra) - 1, distances[code].length + extra};
  }

  constexpr size_t header_bytes = 1024;
  out_.resize(std::max(out_.size(), bits_written_ / 8 + header_bytes + 6 * count_));
  BitWriter out(out_.data(), bits_written_);
  write_header(out, literals, distances);
  for (const uint32_t symbol : std::span(symbols_.get(), count_)) {
    const Code head = first[symbol % 1024];
    const Distance& tail = second[symbol >> 10 & 31];
    const uint64_t distance = tail.code.bits | (symbol >> 15 & tail.extra_mask) << tail.code.length;
    out.put(head.bits | distance << head.length, head.length + tail.length);
  }
  out.put(literals[end_of_block]);
  bits_written_ = out.position();
  count_ = 0;
  literal_counts_ = {};
  length_counts_ = {};
  distance_counts_ = {};
}

std::string BlockWriter::take_piece() {
  end_block();
  return ending_on_a_byte(std::move(out_), bits_written_);
}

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

void deflate_row(const char* bytes, uint32_t place, uint32_t end, History& history, BlockWriter& out) {
  out.literal(static_cast<uint8_t>(bytes[place++]));
  while (place < end) {
    if (out.symbols() + 2 * pixel_size > BlockWriter::capacity) out.end_block();
    const char* here = bytes + place;
    const auto in_reach = [&](uint32_t distance) {
      return distance - 1 < std::min(place, BlockWriter::farthest_match);
    };
    const auto [one, two, four] = history.visit(bytes, place);
    if (!in_reach(one) || word_at<uint32_t>(here) != word_at<uint32_t>(here - one)) {
      for (const char byte : std::string_view(here, pixel_size)) out.literal(static_cast<uint8_t>(byte));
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
    out.match(length, distance);
    // Of a long match only the end is noted: the rest is known from its source, or is a run of one colour.
    const uint32_t noted = std::min(length - pixel_size, distance == pixel_size ? 16U : 32U);
    place += length;
    for (uint32_t inside = place - noted; inside < place; inside += pixel_size) history.visit(bytes, inside);
  }
}

}  // namespace

std::string deflate_pixel_rows(std::string_view rows, size_t row_size) {
  const auto history = std::make_unique<History>();
  BlockWriter out;
  for (size_t start = 0; start < rows.size(); start += row_size) {
    deflate_row(rows.data(), static_cast<uint32_t>(start), static_cast<uint32_t>(start + row_size), *history, out);
  }
  return out.take_piece();
}

}  // namespace spritebake

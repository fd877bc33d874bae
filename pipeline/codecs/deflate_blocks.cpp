#include "codecs/deflate_blocks.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "codecs/deflate.hpp"

namespace spritebake {
namespace {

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

/// Four times the logarithm to base 2, roughly. `count` is not 0.
uint32_t quarter_bits(uint32_t count) {
  const auto whole = static_cast<uint32_t>(std::bit_width(count)) - 1;
  return 4 * whole + (count << 2 >> whole & 3);
}

}  // namespace

void BlockWriter::update_prices() {
  constexpr size_t fewest_symbols = 1000;
  static constexpr uint32_t one_bit = 4;
  if (count_ < fewest_symbols) return;
  const auto price = [](uint32_t count, size_t all) {
    return std::max(one_bit, quarter_bits(static_cast<uint32_t>(all) + 1) - quarter_bits(count + 1));
  };
  for (size_t byte = 0; byte < literal_counts_.size(); ++byte)
    literal_prices_[byte] = static_cast<uint8_t>(price(literal_counts_[byte], count_));
  const uint32_t matches = std::accumulate(distance_counts_.begin(), distance_counts_.end(), uint32_t{30});
  for (uint32_t code = 0; code < distance_counts_.size(); ++code)
    distance_prices_[code] = price(distance_counts_[code], matches) + one_bit * (std::max(code / 2, 1U) - 1);
  // A length that is seldom taken must not price itself out for good.
  for (size_t pixels = 1; pixels < length_prices_.size(); ++pixels) {
    const auto* first = &length_counts_[4 * pixels];
    length_prices_[pixels] = one_bit + std::min(6 * one_bit, price(std::accumulate(first, first + 4, 0U), count_));
  }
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

}  // namespace spritebake

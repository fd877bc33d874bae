#include "codecs/deflate_blocks.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace spritebake {
namespace {

constexpr size_t end_of_block = 256;

/// A string of bits to write. The lowest bit is written first.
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

  /// `length` is at most 56.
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

/// Returns how many leaves the Huffman tree has at each depth. `weights` has two or more entries, in ascending order.
/// Leaves deeper than `limit` are moved up to that depth, and others are moved down until the prefix code is valid.
std::vector<uint32_t> leaves_by_depth(std::vector<uint32_t> weights, uint32_t limit) {
  const size_t leaves = weights.size();
  weights.reserve(2 * leaves);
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

/// The same bits in the opposite order.
Code reversed(Code code) {
  uint32_t bits = code.bits;
  bits = (bits & 0x5555) << 1 | (bits >> 1 & 0x5555);
  bits = (bits & 0x3333) << 2 | (bits >> 2 & 0x3333);
  bits = (bits & 0x0F0F) << 4 | (bits >> 4 & 0x0F0F);
  bits = (bits & 0x00FF) << 8 | (bits >> 8 & 0x00FF);
  return {bits >> (16 - code.length), code.length};
}

/// Radix-sorts entries by count. Each entry has a symbol in its low 9 bits and a count in the 18 bits above.
/// The sort is stable, so equal counts stay in order of symbol.
/// Most blocks are small samples, for which a comparison sort would take as long as finding the matches.
void sort_by_count(std::vector<uint32_t>& entries) {
  std::vector<uint32_t> sorted(entries.size());
  for (const int shift : {9, 15, 21}) {
    std::array<uint32_t, 64> starts = {};
    for (const uint32_t entry : entries) ++starts[entry >> shift & 63];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    for (const uint32_t entry : entries) sorted[starts[entry >> shift & 63]++] = entry;
    entries.swap(sorted);
  }
}

/// Builds the canonical Huffman code for symbols with these counts. No code is longer than `limit` bits.
std::vector<Code> make_codes(std::span<const uint32_t> counts, uint32_t limit) {
  // Some decoders refuse a Huffman code with fewer than two symbols, so symbols 0 and 1 always get a code.
  std::vector<uint32_t> used;
  used.reserve(counts.size());
  for (uint32_t symbol = 0; symbol < counts.size(); ++symbol) {
    if (counts[symbol] > 0 || symbol < 2) used.push_back(counts[symbol] << 9 | symbol);
  }
  sort_by_count(used);
  std::vector<uint32_t> weights(used.size());
  std::ranges::transform(used, weights.begin(), [](uint32_t entry) { return entry >> 9; });
  const std::vector<uint32_t> leaves = leaves_by_depth(std::move(weights), limit);

  std::vector<Code> codes(counts.size());
  std::vector<uint32_t> next(limit + 1);
  for (uint32_t length = 1; length <= limit; ++length) {
    next[length] = (next[length - 1] + leaves[length - 1]) * 2;
    for (uint32_t i = 0; i < leaves[length]; ++i, used.pop_back()) codes[used.back() % 512].length = length;
  }
  for (Code& code : codes) code = reversed({next[code.length]++, code.length});
  return codes;
}

struct Symbol {
  uint32_t number;
  Code extra;
};

/// The symbol and the extra bits for each match length, from 3 on.
constexpr auto length_symbols = [] {
  std::array<Symbol, BlockWriter::longest_match + 1> symbols = {};
  for (uint32_t above = 0; above + 3 < BlockWriter::longest_match; ++above) {
    const auto extra = static_cast<uint32_t>(std::bit_width(above | 4)) - 3;
    symbols[above + 3] = {257 + 4 * extra + (above >> extra), {above & ((1U << extra) - 1), extra}};
  }
  symbols.back() = {285, {}};
  return symbols;
}();

/// Run-length encodes code lengths for a block's header. Symbol 16 repeats the last length, and 17 and 18 repeat zero.
std::vector<Symbol> shorten_runs(std::span<const Code> codes) {
  std::vector<Symbol> symbols;
  symbols.reserve(codes.size());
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

  out.put(0b100, 3);  // not final, with dynamic Huffman codes
  out.put(literals.size() - 257, 5);
  out.put(distances.size() - 1, 5);
  out.put(code_length_order.size() - 4, 4);
  for (const uint8_t symbol : code_length_order) out.put(codes[symbol].length, 3);
  for (const Symbol& symbol : symbols) out.put(codes[symbol.number].followed_by(symbol.extra));
}

/// Approximates 4 * log2(count) plus a constant, from a float's exponent and the top two bits of its mantissa.
/// `count` is from 1 to 2^24, so the float is exact.
int quarter_bits(uint32_t count) {
  return std::bit_cast<int32_t>(static_cast<float>(static_cast<int32_t>(count))) >> 21;
}

constexpr uint32_t extra_distance_bits(uint32_t code) { return std::max(code / 2, 1U) - 1; }
constexpr uint32_t least_distance(uint32_t code) {
  return 1 + (code < 2 ? code : (2 + code % 2) << extra_distance_bits(code));
}

/// The bits to write for one entry of a block: a Huffman code, then any extra bits.
/// For a distance, the extra bits are the distance minus `least`, which is the smallest distance that has this code.
struct EntryCode {
  /// The code, with `least` already subtracted from the extra bits, modulo 2^32. The writer only adds the distance.
  uint32_t bits = 0;
  uint16_t code_length = 0;
  uint16_t length = 0;

  EntryCode() = default;
  explicit EntryCode(Code code, uint32_t extra = 0, uint32_t least = 0)
      : bits(code.bits - (least << code.length)),
        code_length(static_cast<uint16_t>(code.length)),
        length(static_cast<uint16_t>(code.length + extra)) {}
};

/// An entry has at most 28 bits, so two are written at once.
BitWriter write_entries(BitWriter out, std::span<const uint32_t> entries, const EntryCode* codes) {
  const auto code_of = [&](uint32_t entry) {
    const EntryCode& code = codes[entry & 0xFFFF];
    return Code{code.bits + (entry >> 16 << code.code_length), code.length};
  };
  for (size_t i = 0; i + 1 < entries.size(); i += 2) {
    const Code first = code_of(entries[i]);
    const Code second = code_of(entries[i + 1]);
    out.put(first.bits | uint64_t{second.bits} << first.length, first.length + second.length);
  }
  if (entries.size() % 2 != 0) out.put(code_of(entries.back()));
  return out;
}

}  // namespace

constinit const std::array<uint8_t, BlockWriter::farthest_match + 1> BlockWriter::distance_codes = [] {
  std::array<uint8_t, farthest_match + 1> codes = {};
  uint8_t* next = codes.data() + 1;
  for (uint8_t code = 0; code < 30; ++code) {
    for (const uint8_t* end = next + (1 << extra_distance_bits(code)); next != end; ++next) *next = code;
  }
  return codes;
}();

BlockWriter::BlockWriter(Output output) : output_(output) {
  entries_[0] = first_length;
  start_block();
  constexpr int always_pays = -1000;
  std::fill(length_prices_.begin() + 3, length_prices_.end(), always_pays);
}

void BlockWriter::start_block() {
  next_ = &entries_[1];
  surely_free_ = next_ + capacity - most_at_once;
  literal_counts_ = {};
  length_counts_ = {};
  distance_counts_ = {};
}

size_t BlockWriter::symbols() const {
  return static_cast<size_t>(next_ - &entries_[1]) -
         std::accumulate(distance_counts_.begin(), distance_counts_.end(), 0U);
}

void BlockWriter::check_room(size_t count) {
  const size_t total = symbols();
  if (total + count > capacity) return end_block();
  surely_free_ = next_ - most_at_once + (capacity - total);
}

void BlockWriter::update_prices() {
  constexpr size_t fewest_symbols = 1000;
  static constexpr int one_bit = 4;
  const size_t total = symbols();
  if (total < fewest_symbols) return;
  const auto price = [](uint32_t count, size_t all) {
    return std::max(one_bit, quarter_bits(static_cast<uint32_t>(all) + 1) - quarter_bits(count + 1));
  };
  for (size_t byte = 0; byte < literal_prices_.size(); ++byte)
    literal_prices_[byte] = price(literal_count(byte), total);
  const uint32_t matches = std::accumulate(distance_counts_.begin(), distance_counts_.end(), uint32_t{30});
  for (uint32_t code = 0; code < distance_counts_.size(); ++code)
    distance_prices_[code] =
        price(distance_counts_[code], matches) + one_bit * static_cast<int>(extra_distance_bits(code));
  // The price of a length is capped. Otherwise a rarely used length would cost too much ever to be chosen again.
  for (size_t pixels = 1; pixels <= 2; ++pixels) {
    const auto* first = &length_counts_[4 * pixels];
    length_prices_[pixels] = one_bit + std::min(6 * one_bit, price(std::accumulate(first, first + 4, 0U), total));
  }
}

void BlockWriter::end_block() {
  const std::span<const uint32_t> entries(&entries_[1], next_);
  if (entries.empty()) return;
  std::array<uint32_t, 286> counts = {};
  for (size_t byte = 0; byte < end_of_block; ++byte) counts[byte] = literal_count(byte);
  counts[end_of_block] = 1;
  for (uint32_t length = 3; length <= longest_match; ++length) {
    counts[length_symbols[length].number] += length_counts_[length];
  }
  const std::vector<Code> literals = make_codes(counts, 15);
  const std::vector<Code> distances = make_codes(distance_counts_, 15);

  std::array<EntryCode, first_distance + 30> codes;
  size_t bits = literals[end_of_block].length;
  const auto set_code = [&](size_t entry, EntryCode code, size_t count) {
    codes[entry] = code;
    bits += code.length * count;
  };
  for (size_t byte = 0; byte < end_of_block; ++byte) set_code(byte, EntryCode(literals[byte]), counts[byte]);
  for (uint32_t length = 3; length <= longest_match; ++length) {
    const auto [number, extra] = length_symbols[length];
    set_code(first_length + length, EntryCode(literals[number].followed_by(extra)), length_counts_[length]);
  }
  for (uint32_t code = 0; code < distances.size(); ++code) {
    set_code(first_distance + code, EntryCode(distances[code], extra_distance_bits(code), least_distance(code)),
             distance_counts_[code]);
  }

  constexpr size_t header_bytes = 1024;
  out_.resize(std::max(out_.size(), (bits_written_ + (output_ == Output::written ? bits : 0)) / 8 + header_bytes));
  BitWriter out(out_.data(), bits_written_);
  write_header(out, literals, distances);
  bits_written_ = out.position() + bits;
  if (output_ == Output::written) write_entries(out, entries, codes.data()).put(literals[end_of_block]);
  start_block();
}

}  // namespace spritebake

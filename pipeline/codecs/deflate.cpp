// libdeflate only writes whole streams.
// To turn a stream into a piece, we parse its blocks without producing output, and clear the BFINAL bit of the last
// block. We then pad to a byte boundary with an empty stored block, as zlib's Z_SYNC_FLUSH does.
#include "codecs/deflate.hpp"
#include "base/per_thread.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <cstring>
#include <memory>
#include <new>
#include <span>

namespace spritebake {
namespace {

constexpr size_t read_ahead = 8;

/// Returns `bytes` as a raw deflate stream, followed by `read_ahead` zero bytes.
std::string deflate_stream(std::string_view bytes, int level) {
  struct Free {
    void operator()(libdeflate_compressor* compressor) const { libdeflate_free_compressor(compressor); }
  };
  auto& compressors = per_thread([] { return std::array<std::unique_ptr<libdeflate_compressor, Free>, 13>(); });
  auto& compressor = compressors.at(static_cast<size_t>(level));
  if (!compressor) compressor.reset(libdeflate_alloc_compressor(level));
  if (!compressor) throw std::bad_alloc();
  const size_t bound = libdeflate_deflate_compress_bound(compressor.get(), bytes.size());
  const auto buffer = std::make_unique_for_overwrite<char[]>(bound + read_ahead);
  const size_t size = libdeflate_deflate_compress(compressor.get(), bytes.data(), bytes.size(), buffer.get(), bound);
  std::memset(&buffer[size], 0, read_ahead);
  return {buffer.get(), size + read_ahead};
}

struct Bits {
  const char* data;
  size_t position = 0;

  /// Returns at least the next 56 bits, without consuming them.
  uint64_t peek() const {
    uint64_t word = 0;
    std::memcpy(&word, data + position / 8, sizeof word);
    return word >> (position % 8);
  }
  unsigned take(unsigned count) {
    const auto value = static_cast<unsigned>(peek() & ((1U << count) - 1));
    position += count;
    return value;
  }
};

/// A Huffman decoding table, indexed by the next bits of the stream.
/// Each entry is `value_of(symbol, code length)` for the code that those bits start with.
class CodeTable {
 public:
  template <class Value>
  void build(std::span<const uint8_t> lengths, Value value_of) {
    // Assigns canonical codes in order of length. The table doubles at each length by copying its first half, so the
    // entries of shorter codes need not be computed again.
    const unsigned longest = *std::max_element(lengths.begin(), lengths.end());
    unsigned reversed = 0;
    for (unsigned length = 1; length <= longest; ++length) {
      const unsigned half = 1U << (length - 1);
      std::copy_n(entries_.begin(), half, entries_.begin() + static_cast<int>(half));
      for (unsigned symbol = 0; symbol < lengths.size(); ++symbol) {
        if (lengths[symbol] != length) continue;
        entries_[reversed] = static_cast<uint8_t>(value_of(symbol, length));
        unsigned bit = half;
        for (; (reversed & bit) != 0; bit >>= 1) reversed ^= bit;
        reversed |= bit;
      }
    }
    mask_ = (1U << longest) - 1;
  }

  unsigned operator[](uint64_t bits) const { return entries_[bits & mask_]; }

 private:
  std::array<uint8_t, 1 << 15> entries_ = {};
  unsigned mask_ = 0;
};

struct CodeLengths {
  std::array<uint8_t, 288 + 32> all = {};
  size_t literals = 288;
  size_t distances = 30;
};

CodeLengths fixed_lengths() {
  CodeLengths lengths;
  for (size_t i = 0; i < lengths.all.size(); ++i)
    lengths.all[i] = i < 144 ? 8 : i < 256 ? 9 : i < 280 ? 7 : i < 288 ? 8 : 5;
  return lengths;
}

CodeLengths read_lengths(Bits& bits, CodeTable& table) {
  CodeLengths lengths;
  lengths.literals = bits.take(5) + 257;
  lengths.distances = bits.take(5) + 1;
  std::array<uint8_t, 19> header = {};
  for (const uint8_t symbol : std::span(code_length_order).first(bits.take(4) + 4))
    header[symbol] = static_cast<uint8_t>(bits.take(3));
  table.build(header, [](unsigned symbol, unsigned length) { return symbol << 3 | length; });
  for (uint8_t* next = lengths.all.data(); next < lengths.all.data() + lengths.literals + lengths.distances;) {
    const unsigned entry = table[bits.peek()];
    const auto symbol = static_cast<uint8_t>(entry >> 3);
    bits.position += entry & 7;
    if (symbol < 16) {
      *next++ = symbol;
    } else if (symbol == 16) {
      next = std::fill_n(next, 3 + bits.take(2), uint8_t{next[-1]});
    } else {
      next += symbol == 17 ? 3 + bits.take(3) : 11 + bits.take(7);
    }
  }
  return lengths;
}

void skip_block(Bits& bits) {
  const unsigned type = bits.take(2);
  if (type == 0) {
    bits.position = (bits.position + 7) / 8 * 8;
    const size_t length = bits.take(16);
    bits.position += 16 + 8 * length;
    return;
  }
  // A table entry holds the number of bits to skip, extra bits included, and a flag for a match or the block's end.
  constexpr unsigned skip = 31;
  constexpr unsigned is_match = 32;
  constexpr unsigned is_end = 64;
  CodeTable& literals = per_thread([] { return CodeTable(); });
  CodeTable& distances = per_thread([] { return CodeTable(); });
  const CodeLengths lengths = type == 1 ? fixed_lengths() : read_lengths(bits, literals);
  literals.build(std::span(lengths.all).first(lengths.literals), [](unsigned symbol, unsigned length) {
    if (symbol <= 256) return symbol < 256 ? length : length | is_end;
    return (length + (symbol < 265 || symbol == 285 ? 0 : (symbol - 261) / 4)) | is_match;
  });
  distances.build(std::span(lengths.all).subspan(lengths.literals, lengths.distances),
                  [](unsigned symbol, unsigned length) { return length + (symbol < 4 ? 0 : symbol / 2 - 1); });
  for (unsigned entry = 0; (entry & is_end) == 0;) {
    const uint64_t next = bits.peek();
    entry = literals[next];
    const unsigned distance_bits = distances[next >> (entry & skip)];
    bits.position += (entry & skip) + (distance_bits & -(entry / is_match % 2));  // no branch: it would mispredict
  }
}

}  // namespace

std::string deflate_piece(std::string_view bytes, int level) {
  std::string stream = deflate_stream(bytes, level);
  Bits bits{stream.data()};
  size_t last_header = 0;
  for (bool is_final = false; !is_final; skip_block(bits)) {
    last_header = bits.position;
    is_final = bits.take(1) != 0;
  }
  assert((bits.position + 7) / 8 + read_ahead == stream.size());
  stream[last_header / 8] = static_cast<char>(stream[last_header / 8] & ~(1 << last_header % 8));
  return ending_on_a_byte(std::move(stream), bits.position);
}

std::string ending_on_a_byte(std::string blocks, size_t bits) {
  // An empty stored block: three zero bits, zeros up to the next byte, then a length of 0 and its complement.
  constexpr std::string_view no_length{"\x00\x00\xFF\xFF", 4};
  blocks.resize(piece_size(bits) - no_length.size());
  blocks += no_length;
  return blocks;
}

uint32_t combine_adler32(uint32_t first, uint32_t second, uint64_t second_size) {
  constexpr uint64_t modulus = 65521;
  const uint64_t carried = ((first & 0xFFFF) + modulus - 1) % modulus;  // the sum of the first run's bytes
  const uint64_t a = (carried + (second & 0xFFFF)) % modulus;
  const uint64_t b = ((first >> 16) + (second >> 16) + carried * (second_size % modulus)) % modulus;
  return static_cast<uint32_t>(b << 16 | a);
}

std::string libdeflate_version() { return LIBDEFLATE_VERSION_STRING; }

}  // namespace spritebake

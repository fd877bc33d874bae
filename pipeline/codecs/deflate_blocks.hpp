// Writes deflate blocks (RFC 1951) with dynamic Huffman codes, from literals and matches that the caller found.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>

#include "codecs/deflate.hpp"

namespace spritebake {

class BlockWriter {
 public:
  static constexpr uint32_t longest_match = 258;
  static constexpr uint32_t farthest_match = 32768;

  /// With `counted`, the writer only measures its output: `size` is valid, and `take_piece` is not.
  enum class Output : uint8_t { written, counted };
  explicit BlockWriter(Output output);

  /// Ends the block unless it has room for `count` more literals or matches. `count` is at most 8.
  void make_room(size_t count) {
    if (next_ > surely_free_) check_room(count);
  }

  void literal(uint8_t byte) {
    ++literal_counts_[0][byte];
    *next_++ = byte;
  }
  /// Adds a pixel's four bytes as literals, the lowest byte first.
  void literals(uint32_t pixel) {
    const std::array<uint32_t, 4> bytes = {pixel & 255, pixel >> 8 & 255, pixel >> 16 & 255, pixel >> 24};
    next_[0] = bytes[0];
    next_[1] = bytes[1];
    next_[2] = bytes[2];
    next_[3] = bytes[3];
    next_ += 4;
    ++literal_counts_[0][bytes[0]];
    ++literal_counts_[1][bytes[1]];
    ++literal_counts_[2][bytes[2]];
    ++literal_counts_[3][bytes[3]];
  }
  /// `length` is at least 3, and `distance` at least 1.
  void match(uint32_t length, uint32_t distance) {
    const uint32_t code = distance_codes[distance];
    ++length_counts_[length];
    ++distance_counts_[code];
    next_[0] = first_length + length;
    next_[1] = first_distance + code + (distance << 16);
    next_ += 2;
  }

  /// Removes the last symbol if it is the literal `byte`, and returns whether it did.
  bool take_back(uint8_t byte) {
    if (next_[-1] != byte) return false;
    --next_;
    --literal_counts_[0][byte];
    return true;
  }

  /// Estimates each symbol's cost in bits from the counts in the block so far.
  /// Before the first estimate, `match_pays` accepts every match.
  void update_prices();
  /// Whether a match of `pixels` pixels takes fewer bits than their literals. Three or more pixels are always accepted.
  bool match_pays(const char* bytes, uint32_t pixels, uint32_t distance) const {
    const auto price = [&](size_t at) { return literal_prices_[static_cast<uint8_t>(bytes[at])]; };
    const int excess = length_prices_[pixels] + distance_prices_[distance_codes[distance]] -
                       (price(0) + price(1) + price(2) + price(3));
    if (excess <= 0) [[likely]]
      return true;
    return pixels == 2 && excess <= price(4) + price(5) + price(6) + price(7);
  }

  void end_block();
  /// Returns the finished blocks as a piece, which deflate.hpp defines.
  std::string take_piece() { return ending_on_a_byte(std::move(out_), bits_written_); }
  size_t size() const { return piece_size(bits_written_); }

 private:
  /// The most literals and matches in a block.
  static constexpr size_t capacity = 1 << 16;
  static constexpr size_t most_at_once = 8;
  static constexpr uint32_t first_length = 256;
  static constexpr uint32_t first_distance = first_length + longest_match + 1;

  static const std::array<uint8_t, farthest_match + 1> distance_codes;

  size_t symbols() const;
  void check_room(size_t count);
  void start_block();
  uint32_t literal_count(size_t byte) const {
    return literal_counts_[0][byte] + literal_counts_[1][byte] + literal_counts_[2][byte] + literal_counts_[3][byte];
  }

  Output output_;
  /// The symbols of the current block. A literal is one entry. A match is two: its length, then its distance code with
  /// the distance itself in the high 16 bits. The first entry is a sentinel that stops `take_back`.
  std::unique_ptr<uint32_t[]> entries_ = std::make_unique_for_overwrite<uint32_t[]>(1 + 2 * capacity);
  uint32_t* next_ = nullptr;
  /// While `next_` is not past this point, the block has room for 8 more symbols, so `make_room` need not count them.
  uint32_t* surely_free_ = nullptr;
  /// The count of a literal is the sum over these four tables.
  /// With one table, the increments for equal bytes in a row would stall on each other.
  std::array<std::array<uint32_t, 256>, 4> literal_counts_ = {};
  std::array<uint32_t, longest_match + 1> length_counts_ = {};
  std::array<uint32_t, 30> distance_counts_ = {};

  /// Estimated costs, in quarters of a bit. `length_prices_` is indexed by the match length in pixels.
  std::array<int, 256> literal_prices_ = {};
  std::array<int, longest_match / 4 + 1> length_prices_ = {};
  std::array<int, 30> distance_prices_ = {};

  std::string out_;
  size_t bits_written_ = 0;
};

}  // namespace spritebake

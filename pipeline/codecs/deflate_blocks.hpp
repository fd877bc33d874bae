// Writes deflate blocks (RFC 1951) with a Huffman code of their own, from literals and matches that the caller found.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace spritebake {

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

  /// Takes back the last symbol if it is this literal.
  bool take_back(uint8_t byte) {
    if (count_ == 0 || symbols_[count_ - 1] != (byte | no_distance << 10)) return false;
    --count_;
    --literal_counts_[byte];
    return true;
  }

  /// Estimates what symbols cost from those of the block so far. Until that is known, every match pays.
  void update_prices();
  /// Whether a match of one or two pixels takes fewer bits than their bytes would.
  bool match_pays(std::string_view bytes, uint32_t distance) const {
    uint32_t as_literals = 0;
    for (const char byte : bytes) as_literals += literal_prices_[static_cast<uint8_t>(byte)];
    return length_prices_[bytes.size() / 4] + distance_prices_[distance_code(distance - 1)] <= as_literals;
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

  /// In quarters of a bit. Lengths go by pixels.
  std::array<uint8_t, 256> literal_prices_ = {};
  std::array<uint32_t, 3> length_prices_ = {};
  std::array<uint32_t, 30> distance_prices_ = {};

  std::string out_;
  size_t bits_written_ = 0;
};

}  // namespace spritebake

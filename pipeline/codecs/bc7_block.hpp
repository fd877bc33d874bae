// The layout of a BC7 block, as the Khronos Data Format Specification gives it under "BPTC".
//
// A block holds 4x4 pixels in 16 bytes. Its pixels fall into one to three subsets, by one of 64 fixed partitions. Each
// subset has two end colours, and each pixel an index that picks a point on the line between them. The block's mode
// says how the 128 bits are shared out. Modes 4 and 5 give one channel a line of its own.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "image/image.hpp"

namespace spritebake::bc7 {

constexpr int block_side = 4;
constexpr size_t block_pixels = 16;
constexpr size_t block_bytes = 16;

/// A low bit that all the channels of an end have in common.
enum class ParityBits : uint8_t { none, per_subset, per_end };

struct Mode {
  size_t subsets;
  int partition_bits;
  /// Of each channel of an end, without the parity bit. A mode with no bits of alpha is opaque.
  int color_bits;
  int alpha_bits;
  ParityBits parity;
  int index_bits;
  /// For the channel that has a line of its own, or 0.
  int second_index_bits;
};

constexpr Mode modes[] = {
    {3, 4, 4, 0, ParityBits::per_end, 3, 0}, {2, 6, 6, 0, ParityBits::per_subset, 3, 0},
    {3, 6, 5, 0, ParityBits::none, 2, 0},    {2, 6, 7, 0, ParityBits::per_end, 2, 0},
    {1, 0, 5, 6, ParityBits::none, 2, 3},    {1, 0, 7, 8, ParityBits::none, 2, 2},
    {1, 0, 7, 7, ParityBits::per_end, 4, 0}, {2, 6, 5, 5, ParityBits::per_end, 2, 0},
};

struct Partition {
  /// Two bits for each pixel, from the lowest.
  uint32_t subset_bits = 0;
  /// For each subset, the pixel whose index is stored without its top bit.
  std::array<uint8_t, 3> anchors = {};

  size_t subset_of(size_t pixel) const { return subset_bits >> (2 * pixel) & 3; }
};

const Partition& partition_of(size_t subsets, size_t number);

struct Block {
  uint8_t mode = 0;
  uint8_t partition = 0;
  /// In modes 4 and 5, the channel that has a line of its own: 0 to 3 for red to alpha.
  uint8_t lone_channel = 3;
  /// In mode 4, whether that channel has the 2-bit indices and the others the 3-bit ones.
  bool swaps_indices = false;
  /// The two ends of each subset as a decoder sees them, with red in the lowest byte.
  std::array<std::array<uint32_t, 2>, 3> ends = {};
  /// Four bits for each pixel, from the lowest. The second set is the lone channel's.
  std::array<uint64_t, 2> indices = {};
};

/// How far along its line an index lies, from 0 to 64, is (index * weight_step(bits) + 128) >> 8.
constexpr int weight_step(int index_bits) {
  const int last = (1 << index_bits) - 1;
  return (64 * 256 + last / 2) / last;
}

/// The 8-bit value of a code of 5 to 8 bits.
constexpr int widened(int code, int bits) { return code << (8 - bits) | code >> (2 * bits - 8); }

constexpr int interpolated(int first, int second, int index, int index_bits) {
  return first + (((second - first) * ((index * weight_step(index_bits) + 128) >> 8) + 32) >> 6);
}

/// The ends are values that the mode can hold. An anchor may have any index.
void write_block(Block block, std::span<char, block_bytes> out);
/// Row by row. Any 16 bytes are a block.
std::array<Rgba, block_pixels> decode_block(std::span<const char, block_bytes> bytes);

}  // namespace spritebake::bc7

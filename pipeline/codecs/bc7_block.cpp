#include "codecs/bc7_block.hpp"

#include <bit>
#include <cstring>
#include <utility>

namespace spritebake::bc7 {
namespace {

// clang-format off
constexpr Partition two_subsets[64] = {
    {0x50505050, {0, 15}}, {0x40404040, {0, 15}}, {0x54545454, {0, 15}}, {0x54505040, {0, 15}},
    {0x50404000, {0, 15}}, {0x55545450, {0, 15}}, {0x55545040, {0, 15}}, {0x54504000, {0, 15}},
    {0x50400000, {0, 15}}, {0x55555450, {0, 15}}, {0x55544000, {0, 15}}, {0x54400000, {0, 15}},
    {0x55555440, {0, 15}}, {0x55550000, {0, 15}}, {0x55555500, {0, 15}}, {0x55000000, {0, 15}},
    {0x55150100, {0, 15}}, {0x00004054, {0, 2}}, {0x15010000, {0, 8}}, {0x00405054, {0, 2}},
    {0x00004050, {0, 2}}, {0x15050100, {0, 8}}, {0x05010000, {0, 8}}, {0x40505054, {0, 15}},
    {0x00404050, {0, 2}}, {0x05010100, {0, 8}}, {0x14141414, {0, 2}}, {0x05141450, {0, 2}},
    {0x01155440, {0, 8}}, {0x00555500, {0, 8}}, {0x15014054, {0, 2}}, {0x05414150, {0, 2}},
    {0x44444444, {0, 15}}, {0x55005500, {0, 15}}, {0x11441144, {0, 6}}, {0x05055050, {0, 8}},
    {0x05500550, {0, 2}}, {0x11114444, {0, 8}}, {0x41144114, {0, 15}}, {0x44111144, {0, 15}},
    {0x15055054, {0, 2}}, {0x01055040, {0, 8}}, {0x05041050, {0, 2}}, {0x05455150, {0, 2}},
    {0x14414114, {0, 2}}, {0x50050550, {0, 15}}, {0x41411414, {0, 15}}, {0x00141400, {0, 6}},
    {0x00041504, {0, 6}}, {0x00105410, {0, 2}}, {0x10541000, {0, 6}}, {0x04150400, {0, 8}},
    {0x50410514, {0, 15}}, {0x41051450, {0, 15}}, {0x05415014, {0, 2}}, {0x14054150, {0, 2}},
    {0x41050514, {0, 15}}, {0x41505014, {0, 15}}, {0x40011554, {0, 15}}, {0x54150140, {0, 15}},
    {0x50505500, {0, 15}}, {0x00555050, {0, 2}}, {0x15151010, {0, 2}}, {0x54540404, {0, 15}},
};
constexpr Partition three_subsets[64] = {
    {0xAA685050, {0, 3, 15}}, {0x6A5A5040, {0, 3, 8}}, {0x5A5A4200, {0, 15, 8}}, {0x5450A0A8, {0, 15, 3}},
    {0xA5A50000, {0, 8, 15}}, {0xA0A05050, {0, 3, 15}}, {0x5555A0A0, {0, 15, 3}}, {0x5A5A5050, {0, 15, 8}},
    {0xAA550000, {0, 8, 15}}, {0xAA555500, {0, 8, 15}}, {0xAAAA5500, {0, 6, 15}}, {0x90909090, {0, 6, 15}},
    {0x94949494, {0, 6, 15}}, {0xA4A4A4A4, {0, 5, 15}}, {0xA9A59450, {0, 3, 15}}, {0x2A0A4250, {0, 3, 8}},
    {0xA5945040, {0, 3, 15}}, {0x0A425054, {0, 3, 8}}, {0xA5A5A500, {0, 8, 15}}, {0x55A0A0A0, {0, 15, 3}},
    {0xA8A85454, {0, 3, 15}}, {0x6A6A4040, {0, 3, 8}}, {0xA4A45000, {0, 6, 15}}, {0x1A1A0500, {0, 10, 8}},
    {0x0050A4A4, {0, 5, 3}}, {0xAAA59090, {0, 8, 15}}, {0x14696914, {0, 8, 6}}, {0x69691400, {0, 6, 10}},
    {0xA08585A0, {0, 8, 15}}, {0xAA821414, {0, 5, 15}}, {0x50A4A450, {0, 15, 10}}, {0x6A5A0200, {0, 15, 8}},
    {0xA9A58000, {0, 8, 15}}, {0x5090A0A8, {0, 15, 3}}, {0xA8A09050, {0, 3, 15}}, {0x24242424, {0, 5, 10}},
    {0x00AA5500, {0, 6, 10}}, {0x24924924, {0, 10, 8}}, {0x24499224, {0, 8, 9}}, {0x50A50A50, {0, 15, 10}},
    {0x500AA550, {0, 15, 6}}, {0xAAAA4444, {0, 3, 15}}, {0x66660000, {0, 15, 8}}, {0xA5A0A5A0, {0, 5, 15}},
    {0x50A050A0, {0, 15, 3}}, {0x69286928, {0, 15, 6}}, {0x44AAAA44, {0, 15, 6}}, {0x66666600, {0, 15, 8}},
    {0xAA444444, {0, 3, 15}}, {0x54A854A8, {0, 15, 3}}, {0x95809580, {0, 5, 15}}, {0x96969600, {0, 5, 15}},
    {0xA85454A8, {0, 5, 15}}, {0x80959580, {0, 8, 15}}, {0xAA141414, {0, 5, 15}}, {0x96960000, {0, 10, 15}},
    {0xAAAA1414, {0, 5, 15}}, {0xA05050A0, {0, 10, 15}}, {0xA0A5A5A0, {0, 8, 15}}, {0x96000000, {0, 13, 15}},
    {0x40804080, {0, 15, 3}}, {0xA9A8A9A8, {0, 12, 15}}, {0xAAAAAA44, {0, 3, 15}}, {0x2A4A5254, {0, 3, 8}},
};
// clang-format on

/// The 128 bits of a block, from the lowest. `field` writes a number, or reads into it.
template <bool Writes>
struct Bits {
  std::array<uint64_t, 2> words = {};
  int at = 0;

  void field(unsigned& value, int bits) {
    if (bits == 0) return;
    const auto word = static_cast<size_t>(at / 64);
    const int shift = at % 64;
    const bool spills = shift + bits > 64;
    if constexpr (Writes) {
      words[word] |= uint64_t{value} << shift;
      if (spills) words[1] |= value >> (64 - shift);
    } else {
      value =
          static_cast<unsigned>(words[word] >> shift | (spills ? words[1] << (64 - shift) : 0)) & ((1U << bits) - 1);
    }
    at += bits;
  }
};

/// A block's numbers as they are stored: the lone channel and alpha have changed places.
struct Fields {
  unsigned partition = 0;
  unsigned rotation = 0;
  unsigned swaps_indices = 0;
  /// By channel, subset and end.
  unsigned codes[4][3][2] = {};
  unsigned parities[3][2] = {};
  unsigned indices[2][block_pixels] = {};
};

/// Goes through all that follows the mode's own bits, so that writing and reading share one order.
template <bool Writes>
void transfer(Bits<Writes>& bits, const Mode& mode, Fields& fields) {
  bits.field(fields.partition, mode.partition_bits);
  bits.field(fields.rotation, mode.second_index_bits > 0 ? 2 : 0);
  bits.field(fields.swaps_indices, mode.second_index_bits == 3 ? 1 : 0);
  for (size_t channel = 0; channel < 4; ++channel) {
    for (auto& ends : std::span(fields.codes[channel]).first(mode.subsets)) {
      for (unsigned& code : ends) bits.field(code, channel < 3 ? mode.color_bits : mode.alpha_bits);
    }
  }
  for (auto& parities : std::span(fields.parities).first(mode.parity == ParityBits::none ? 0 : mode.subsets)) {
    bits.field(parities[0], 1);
    if (mode.parity == ParityBits::per_end) bits.field(parities[1], 1);
  }
  const Partition& partition = partition_of(mode.subsets, fields.partition);
  for (size_t i = 0; i < block_pixels; ++i)
    bits.field(fields.indices[0][i], mode.index_bits - (partition.anchors[partition.subset_of(i)] == i ? 1 : 0));
  for (size_t i = 0; i < block_pixels && mode.second_index_bits > 0; ++i)
    bits.field(fields.indices[1][i], mode.second_index_bits - (i == 0 ? 1 : 0));
}

/// Turns a line round if its anchor's index has the top bit set. `channels` has 0xFF in each byte that the line covers.
void lower_anchor(const Partition& partition, size_t subset, uint32_t channels, int index_bits,
                  std::array<uint32_t, 2>& ends, uint64_t& indices) {
  if ((indices >> (4 * partition.anchors[subset] + index_bits - 1) & 1) == 0) return;
  const uint32_t difference = (ends[0] ^ ends[1]) & channels;
  for (uint32_t& end : ends) end ^= difference;
  for (size_t i = 0; i < block_pixels; ++i) {
    if (partition.subset_of(i) == subset) indices ^= ((uint64_t{1} << index_bits) - 1) << (4 * i);
  }
}

}  // namespace

const Partition& partition_of(size_t subsets, size_t number) {
  static constexpr Partition whole;
  if (subsets == 1) return whole;
  return subsets == 2 ? two_subsets[number] : three_subsets[number];
}

void write_block(Block block, std::span<char, block_bytes> out) {
  const Mode& mode = modes[block.mode];
  const Partition& partition = partition_of(mode.subsets, block.partition);
  const uint32_t lone = mode.second_index_bits > 0 ? 0xFFU << (8 * block.lone_channel) : 0;
  std::array index_bits = {mode.index_bits, mode.second_index_bits};
  if (block.swaps_indices) std::swap(index_bits[0], index_bits[1]);
  for (size_t subset = 0; subset < mode.subsets; ++subset)
    lower_anchor(partition, subset, ~lone, index_bits[0], block.ends[subset], block.indices[0]);
  if (lone != 0) lower_anchor(partition, 0, lone, index_bits[1], block.ends[0], block.indices[1]);
  if (block.swaps_indices) std::swap(block.indices[0], block.indices[1]);

  Fields fields{block.partition, (block.lone_channel + 1U) % 4, block.swaps_indices ? 1U : 0U};
  for (size_t subset = 0; subset < mode.subsets; ++subset) {
    for (size_t end = 0; end < 2; ++end) {
      auto channels = std::bit_cast<std::array<uint8_t, 4>>(block.ends[subset][end]);
      std::swap(channels[block.lone_channel], channels[3]);
      for (size_t c = 0; c < 4; ++c)
        fields.codes[c][subset][end] = unsigned{channels[c]} >> (8 - (c < 3 ? mode.color_bits : mode.alpha_bits));
      fields.parities[subset][end] = unsigned{channels[0]} >> (7 - mode.color_bits) & 1;
    }
  }
  for (size_t i = 0; i < 2 * block_pixels; ++i)
    fields.indices[i / block_pixels][i % block_pixels] =
        block.indices[i / block_pixels] >> (4 * (i % block_pixels)) & 15;
  Bits<true> bits{{uint64_t{1} << block.mode, 0}, block.mode + 1};
  transfer(bits, mode, fields);
  std::memcpy(out.data(), bits.words.data(), block_bytes);
}

std::array<Rgba, block_pixels> decode_block(std::span<const char, block_bytes> bytes) {
  std::array<Rgba, block_pixels> pixels = {};
  const int number = std::countr_zero(static_cast<uint8_t>(bytes[0]));
  if (number == 8) return pixels;
  const Mode& mode = modes[number];
  Bits<false> bits{.at = number + 1};
  std::memcpy(bits.words.data(), bytes.data(), block_bytes);
  Fields fields;
  transfer(bits, mode, fields);

  const auto end_value = [&](size_t channel, size_t subset, size_t end) {
    const int code_bits = channel < 3 ? mode.color_bits : mode.alpha_bits;
    const auto code = static_cast<int>(fields.codes[channel][subset][end]);
    if (code_bits == 0) return 255;
    if (mode.parity == ParityBits::none) return widened(code, code_bits);
    const auto parity = static_cast<int>(fields.parities[subset][mode.parity == ParityBits::per_end ? end : 0]);
    return widened(2 * code + parity, code_bits + 1);
  };
  const Partition& partition = partition_of(mode.subsets, fields.partition);
  for (size_t i = 0; i < block_pixels; ++i) {
    std::array<uint8_t, 4> channels = {};
    const size_t subset = partition.subset_of(i);
    for (size_t c = 0; c < 4; ++c) {
      const bool is_second = mode.second_index_bits > 0 && (c == 3) != (fields.swaps_indices != 0);
      channels[c] = static_cast<uint8_t>(interpolated(end_value(c, subset, 0), end_value(c, subset, 1),
                                                      static_cast<int>(fields.indices[is_second ? 1 : 0][i]),
                                                      is_second ? mode.second_index_bits : mode.index_bits));
    }
    std::swap(channels[(fields.rotation + 3) % 4], channels[3]);
    pixels[i] = std::bit_cast<Rgba>(channels);
  }
  return pixels;
}

}  // namespace spritebake::bc7

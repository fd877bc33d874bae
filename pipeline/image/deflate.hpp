// Pieces of one deflate stream (RFC 1951), each compressed on its own by libdeflate.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace spritebake {

/// Blocks that hold `bytes`, of which none is final and the last ends on a byte boundary. Any number of pieces in a
/// row, followed by `final_deflate_block`, are a valid stream. `level` is from 1 to 12.
std::string deflate_piece(std::string_view bytes, int level);

/// An empty block with the final bit set.
constexpr std::string_view final_deflate_block{"\x03\x00", 2};

/// How long `bytes` are when deflated at `level`.
size_t deflated_size(std::string_view bytes, int level);

/// The Adler-32 checksum of two runs of bytes in a row, from that of each.
uint32_t combine_adler32(uint32_t first, uint32_t second, uint64_t second_size);

std::string libdeflate_version();

}  // namespace spritebake

// Pieces of one deflate stream (RFC 1951), each compressed on its own by libdeflate.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace spritebake {

/// Blocks that hold `bytes`, of which none is final and the last ends on a byte boundary. Any number of pieces in a
/// row, followed by `final_deflate_block`, are a valid stream. `level` is from 1 to 12.
std::string deflate_piece(std::string_view bytes, int level);

/// Makes a piece of blocks that take up `bits` bits and are followed by zeros only.
std::string ending_on_a_byte(std::string blocks, size_t bits);

/// The size of the piece that it makes.
constexpr size_t piece_size(size_t bits) { return (bits + 3 + 7) / 8 + 4; }

/// The order in which a block's header gives the code of its code lengths.
constexpr std::array<uint8_t, 19> code_length_order = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                       11, 4,  12, 3, 13, 2, 14, 1, 15};

/// An empty block with the final bit set.
constexpr std::string_view final_deflate_block{"\x03\x00", 2};

/// The Adler-32 checksum of two runs of bytes in a row, from that of each.
uint32_t combine_adler32(uint32_t first, uint32_t second, uint64_t second_size);

std::string libdeflate_version();

/// How many zero bytes must follow the rows in memory.
constexpr size_t pixel_read_ahead = 32;

/// A piece whose matches are found by whole pixels. Each row has `row_size` bytes: its filter type, then its pixels.
std::string deflate_pixel_rows(std::string_view rows, size_t row_size);
/// The size of that piece, which takes less time than writing it.
size_t deflated_pixel_rows_size(std::string_view rows, size_t row_size);

}  // namespace spritebake

// Pieces of one deflate stream (RFC 1951), each compressed on its own by libdeflate.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace spritebake {

/// Compresses `bytes` into a piece: deflate blocks of which none is final, and which end on a byte boundary.
/// Any number of pieces in a row, followed by `final_deflate_block`, are a valid stream. `level` is from 1 to 12.
std::string deflate_piece(std::string_view bytes, int level);

/// Turns `blocks` into a piece by padding it to a byte boundary with an empty stored block.
/// The blocks take up the first `bits` bits, and all later bits must be zero.
std::string ending_on_a_byte(std::string blocks, size_t bits);

/// The size in bytes of the piece that `ending_on_a_byte` makes from `bits` bits.
constexpr size_t piece_size(size_t bits) { return (bits + 3 + 7) / 8 + 4; }

/// The order in which a dynamic block's header lists the code lengths of the code length alphabet.
constexpr std::array<uint8_t, 19> code_length_order = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                       11, 4,  12, 3, 13, 2, 14, 1, 15};

/// An empty block with the final bit set.
constexpr std::string_view final_deflate_block{"\x03\x00", 2};

/// The Adler-32 checksum of two concatenated byte strings, computed from the checksum of each.
uint32_t combine_adler32(uint32_t first, uint32_t second, uint64_t second_size);

std::string libdeflate_version();

/// How many zero bytes must follow `rows` in memory for the two functions below.
constexpr size_t pixel_read_ahead = 32;

/// Compresses filtered PNG rows into a piece, searching for matches at whole RGBA pixels.
/// Each row has `row_size` bytes: its filter type, then its pixels.
std::string deflate_pixel_rows(std::string_view rows, size_t row_size);
/// The size of the piece that `deflate_pixel_rows` would return. Counting it is faster than writing it.
size_t deflated_pixel_rows_size(std::string_view rows, size_t row_size);

}  // namespace spritebake

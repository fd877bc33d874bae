// Deflates rows of RGBA pixels, looking for matches of whole pixels only. That leaves a quarter of the places to try,
// and is three times as fast as libdeflate's level 4 for about as many bytes.
#pragma once

#include <string>
#include <string_view>

namespace spritebake {

/// How many zero bytes must follow the rows in memory.
constexpr size_t pixel_read_ahead = 16;

/// A piece in the sense of deflate.hpp. Each row has `row_size` bytes: its filter type, then its pixels.
std::string deflate_pixel_rows(std::string_view rows, size_t row_size);

}  // namespace spritebake

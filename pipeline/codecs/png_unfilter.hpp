// Undoes PNG's row filters for 8-bit RGBA, which most sprites are. lodepng's loops move a byte at a time.
#pragma once

#include <span>

#include "image/image.hpp"

namespace spritebake {

/// `rows` has a filter type and the pixels for each row of `image`. False if a type is unknown.
/// The two may start at the same address.
bool unfilter_rows(Image& image, std::span<const uint8_t> rows);

}  // namespace spritebake

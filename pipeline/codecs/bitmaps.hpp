// The simple types of image file, which are read without a library. decoders.hpp says what each function does.
#pragma once

#include <cstdint>
#include <string_view>

#include "codecs/decoders.hpp"

namespace spritebake {

Size bmp_size(std::string_view file);
Image decode_bmp(std::string_view file);

Size tga_size(std::string_view file);
Image decode_tga(std::string_view file);

Size qoi_size(std::string_view file);
Image decode_qoi(std::string_view file);

/// Scales a channel value from the range 0 to `most` to the range 0 to 255. `most` is from 1 to 255.
constexpr uint8_t widened_channel(uint32_t value, uint32_t most) {
  return static_cast<uint8_t>((value * 255 + most / 2) / most);
}

/// The colour whose blue is in the lowest byte of `stored`, and whose red is in the third.
constexpr Rgba from_bgr(uint32_t stored, uint8_t alpha = 255) {
  return {static_cast<uint8_t>(stored >> 16), static_cast<uint8_t>(stored >> 8), static_cast<uint8_t>(stored), alpha};
}

}  // namespace spritebake

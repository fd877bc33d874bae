// What the PNG reader and writer both know of the format.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "image/image.hpp"

namespace spritebake {

constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";

inline uint32_t read_big_endian(std::string_view bytes) {
  uint32_t value = 0;
  for (const char byte : bytes.substr(0, 4)) value = value << 8 | static_cast<uint8_t>(byte);
  return value;
}

inline std::string big_endian(uint32_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
          static_cast<char>(value)};
}

/// Undoes the row filters of 8-bit RGBA. `rows` has a filter type and the pixels for each row of `image`. False if a
/// type is unknown. The two may start at the same address.
bool unfilter_rows(Image& image, std::span<const uint8_t> rows);

}  // namespace spritebake

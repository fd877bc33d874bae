// What the PNG reader and writer both know of the format.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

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

}  // namespace spritebake

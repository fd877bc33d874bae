// Finds the metadata in image files. These functions accept any bytes, even a damaged or truncated file, and return
// what they can find. They skip from one chunk header to the next, so their cost does not grow with the pixel data.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace spritebake {

/// Like `substr`, but empty where `at` is past the end.
inline std::string_view bytes_at(std::string_view bytes, size_t at, size_t count = std::string_view::npos) {
  return at < bytes.size() ? bytes.substr(at, count) : std::string_view();
}

/// These two read an integer of `count` bytes, at most four. They return 0 if it reaches past the end of `bytes`.
uint32_t big_endian_at(std::string_view bytes, size_t at, size_t count = 4);
inline uint32_t little_endian_at(std::string_view bytes, size_t at, size_t count = 4) {
  if (at > bytes.size() || bytes.size() - at < count) return 0;
  uint32_t value = 0;
  for (size_t i = 0; i < count; ++i) value |= uint32_t{static_cast<uint8_t>(bytes[at + i])} << (8 * i);
  return value;
}

enum class PngChecksum : uint8_t { required, ignored };

/// The data of the first chunk of this type that comes before the pixels.
std::string_view find_png_chunk(std::string_view file, std::string_view type,
                                PngChecksum checksum = PngChecksum::required);
/// The data of the first chunk with this tag.
std::string_view find_webp_chunk(std::string_view file, std::string_view tag);
/// What follows `title` in each segment APP`number` that starts with it.
std::vector<std::string_view> find_jpeg_segments(std::string_view file, int number, std::string_view title);

bool is_jpeg_file(std::string_view file);
bool is_webp_file(std::string_view file);

/// The EXIF orientation of a PNG, JPEG or WebP file, from 1 to 8. It is 1, upright, if the file gives none.
int exif_orientation(std::string_view file);

}  // namespace spritebake

#include "codecs/metadata.hpp"

#include <libdeflate.h>

#include "codecs/png_format.hpp"

namespace spritebake {
namespace {

constexpr std::string_view exif_title{"Exif\0\0", 6};

/// The TIFF structure that holds the file's EXIF tags.
std::string_view exif_of(std::string_view file) {
  if (is_jpeg_file(file)) {
    const std::vector<std::string_view> segments = find_jpeg_segments(file, 1, exif_title);
    return segments.empty() ? std::string_view() : segments.front();
  }
  const std::string_view chunk = is_webp_file(file) ? find_webp_chunk(file, "EXIF") : find_png_chunk(file, "eXIf");
  // Only JPEG needs the "Exif" prefix, but some programs write it in other formats too.
  return chunk.substr(chunk.starts_with(exif_title) ? exif_title.size() : 0);
}

}  // namespace

uint32_t big_endian_at(std::string_view bytes, size_t at, size_t count) {
  const std::string_view field = bytes_at(bytes, at, count);
  return field.size() == count ? read_big_endian(field) : 0;
}

std::string_view find_png_chunk(std::string_view file, std::string_view type, PngChecksum checksum) {
  if (!file.starts_with(png_signature)) return {};
  for (file.remove_prefix(png_signature.size()); file.size() >= 12;) {
    const size_t length = read_big_endian(file);
    const std::string_view found = file.substr(4, 4);
    if (found == "IDAT" || length > file.size() - 12) break;
    if (found == type && (checksum == PngChecksum::ignored ||
                          libdeflate_crc32(0, found.data(), length + 4) == big_endian_at(file, length + 8)))
      return file.substr(8, length);
    file.remove_prefix(length + 12);
  }
  return {};
}

std::string_view find_webp_chunk(std::string_view file, std::string_view tag) {
  for (file = bytes_at(file, 12); file.size() >= 8;) {
    const size_t length = little_endian_at(file, 4);
    if (file.starts_with(tag)) return file.substr(8, length);
    if (length > file.size() - 8) break;  // or the sum below could wrap where size_t has 32 bits
    file = bytes_at(file, 8 + length + length % 2);
  }
  return {};
}

std::vector<std::string_view> find_jpeg_segments(std::string_view file, int number, std::string_view title) {
  constexpr int start_of_scan = 0xDA;
  constexpr int first_application = 0xE0;
  std::vector<std::string_view> found;
  // Decoders skip stray bytes and padding between segments.
  for (size_t at = file.find('\xFF', 2); at < file.size() - 1; at = file.find('\xFF', at)) {
    const int marker = static_cast<uint8_t>(file[++at]);
    if (marker == start_of_scan) break;
    const bool has_no_length = marker == 0xFF || marker <= 1 || (marker >= 0xD0 && marker < start_of_scan);
    if (has_no_length) continue;
    const size_t length = big_endian_at(file, at + 1, 2);
    const std::string_view data = bytes_at(bytes_at(file, at + 1, length), 2);
    if (marker == first_application + number && data.starts_with(title)) found.push_back(data.substr(title.size()));
    at += 1 + length;
  }
  return found;
}

bool is_jpeg_file(std::string_view file) { return file.starts_with("\xFF\xD8\xFF"); }

bool is_webp_file(std::string_view file) { return file.starts_with("RIFF") && bytes_at(file, 8, 4) == "WEBP"; }

int exif_orientation(std::string_view file) {
  constexpr uint32_t orientation_tag = 0x0112;
  const std::string_view tiff = exif_of(file);
  const auto number = tiff.starts_with("II") ? little_endian_at : big_endian_at;
  const size_t table = number(tiff, 4, 4);
  for (size_t entry = 0; entry < number(tiff, table, 2); ++entry) {
    const size_t at = table + 2 + 12 * entry;
    const uint32_t value = number(tiff, at + 8, 2);
    if (number(tiff, at, 2) == orientation_tag && value >= 1 && value <= 8) return static_cast<int>(value);
  }
  return 1;
}

}  // namespace spritebake

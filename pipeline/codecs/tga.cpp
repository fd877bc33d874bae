// TGA files, as version 2.0 of Truevision's specification describes them.
//
// A header of 18 bytes is followed by a free-form image ID, a colour map and the pixels. A file of version 2 ends with
// a footer that may point to an extension area. The last byte of that area says what the alpha channel means.
#include <algorithm>
#include <utility>
#include <vector>

#include "codecs/bitmaps.hpp"
#include "codecs/metadata.hpp"
#include "image/edges.hpp"

namespace spritebake {
namespace {

enum class TgaColors : uint8_t { mapped = 1, direct = 2, grey = 3 };
enum class TgaAlpha : uint8_t { none, straight, premultiplied };

struct TgaHeader {
  TgaColors colors = TgaColors::direct;
  bool has_runs = false;
  size_t map_start = 0;
  size_t first_index = 0;
  size_t map_entries = 0;
  size_t map_bits = 0;
  Size size;
  size_t bits = 0;
  bool has_alpha_bits = false;
  bool starts_at_right = false;
  bool starts_at_top = false;
};

bool is_tga_color_depth(size_t bits) { return bits == 15 || bits == 16 || bits == 24 || bits == 32; }

/// The format has no signature, so this checks every field that it can.
TgaHeader read_tga_header(std::string_view file) {
  constexpr size_t header_bytes = 18;
  const auto field = [&](size_t at, size_t count = 1) { return little_endian_at(file, at, count); };
  const uint32_t type = field(2);
  const uint32_t descriptor = field(17);
  TgaHeader header{.colors = static_cast<TgaColors>(type & 3),
                   .has_runs = (type & 8) != 0,
                   .map_start = header_bytes + field(0),
                   .first_index = field(3, 2),
                   .map_entries = field(1) == 0 ? 0 : field(5, 2),
                   .map_bits = field(7),
                   .bits = field(16),
                   .has_alpha_bits = (descriptor & 0x0F) != 0,
                   .starts_at_right = (descriptor & 0x10) != 0,
                   .starts_at_top = (descriptor & 0x20) != 0};
  const bool has_known_type = field(1) <= 1 && (type & 3) != 0 && (type & ~11U) == 0;
  const bool has_known_depth =
      header.colors == TgaColors::direct ? is_tga_color_depth(header.bits) : header.bits == 8 || header.bits == 16;
  const bool lacks_map =
      header.colors == TgaColors::mapped && (header.map_entries == 0 || !is_tga_color_depth(header.map_bits));
  if (file.size() < header_bytes || !has_known_type || !has_known_depth || lacks_map) throw damaged_image("TGA");
  if (descriptor >= 0x40) throw Error({}, "this TGA file has interleaved rows, which are not read", "export it as PNG");
  header.size = checked_size(field(12, 2), field(14, 2));
  return header;
}

TgaAlpha tga_alpha(std::string_view file, const TgaHeader& header) {
  constexpr size_t footer_bytes = 26;
  constexpr size_t extension_bytes = 495;
  if (!header.has_alpha_bits) return TgaAlpha::none;
  if (file.size() < footer_bytes || !file.ends_with(std::string_view("TRUEVISION-XFILE.\0", 18)))
    return TgaAlpha::straight;
  const size_t start = little_endian_at(file, file.size() - footer_bytes);
  const std::string_view extension = bytes_at(file, start, extension_bytes);
  if (start == 0 || extension.size() < extension_bytes || little_endian_at(extension, 0, 2) < extension_bytes)
    return TgaAlpha::straight;
  // 0 is no alpha, 1 and 2 are data that is not alpha, 3 is straight alpha and 4 is premultiplied.
  const auto meaning = static_cast<uint8_t>(extension.back());
  return meaning < 3 ? TgaAlpha::none : meaning == 4 ? TgaAlpha::premultiplied : TgaAlpha::straight;
}

Rgba tga_color(uint32_t stored, size_t bits, bool has_alpha) {
  if (bits >= 24) return from_bgr(stored, static_cast<uint8_t>(has_alpha && bits == 32 ? stored >> 24 : 255));
  const auto channel = [&](int shift) { return widened_channel(stored >> shift & 31, 31); };
  const bool is_clear = has_alpha && bits == 16 && stored < 0x8000;
  return {channel(10), channel(5), channel(0), static_cast<uint8_t>(is_clear ? 0 : 255)};
}

/// Calls `use(first, count, bytes)` for each packet. `bytes` holds one pixel for a run-length packet, and all `count`
/// pixels for a raw packet. A packet may continue into the next row.
template <class Use>
void for_each_tga_packet(std::string_view data, const TgaHeader& header, Use use) {
  const size_t total = header.size.count();
  for (size_t done = 0; done < total;) {
    const uint32_t code = header.has_runs ? little_endian_at(data, 0, 1) : 0;
    const size_t count = header.has_runs ? std::min<size_t>((code & 0x7F) + 1, total - done) : total;
    const size_t start = header.has_runs ? 1 : 0;
    const size_t bytes = (code >= 0x80 ? 1 : count) * ((header.bits + 7) / 8);
    if (data.size() < start + bytes) throw damaged_image("TGA");
    use(done, count, data.substr(start, bytes));
    data.remove_prefix(start + bytes);
    done += count;
  }
}

}  // namespace

Size tga_size(std::string_view file) { return read_tga_header(file).size; }

Image decode_tga(std::string_view file) {
  const TgaHeader header = read_tga_header(file);
  const size_t entry_bytes = (header.map_bits + 7) / 8;
  const std::string_view data = bytes_at(file, header.map_start + header.map_entries * entry_bytes);
  // This first pass refuses a truncated file before its image is allocated.
  for_each_tga_packet(data, header, [](size_t, size_t, std::string_view) {});

  const TgaAlpha alpha = tga_alpha(file, header);
  const bool has_alpha = alpha != TgaAlpha::none;
  std::vector<Rgba> map(header.colors == TgaColors::mapped ? header.map_entries : 0);
  for (size_t i = 0; i < map.size(); ++i)
    map[i] =
        tga_color(little_endian_at(file, header.map_start + i * entry_bytes, entry_bytes), header.map_bits, has_alpha);
  const auto color_of = [&](uint32_t stored) -> Rgba {
    if (header.colors == TgaColors::direct) return tga_color(stored, header.bits, has_alpha);
    if (header.colors == TgaColors::grey) {
      const auto level = static_cast<uint8_t>(stored);
      return {level, level, level, static_cast<uint8_t>(has_alpha && header.bits == 16 ? stored >> 8 : 255)};
    }
    if (stored < header.first_index || stored - header.first_index >= map.size())
      throw damaged_image("TGA", "a pixel's colour is not in its colour map");
    return map[stored - header.first_index];
  };

  Image image = Image::uninitialised(header.size);
  const size_t pixel_bytes = (header.bits + 7) / 8;
  for_each_tga_packet(data, header, [&](size_t first, size_t count, std::string_view bytes) {
    const size_t step = bytes.size() == pixel_bytes ? 0 : pixel_bytes;
    const std::span<Rgba> out = image.pixels().subspan(first, count);
    for (size_t i = 0; i < count; ++i) out[i] = color_of(little_endian_at(bytes, i * step, pixel_bytes));
  });
  for (int y = 0; header.starts_at_right && y < image.height(); ++y) std::ranges::reverse(image.row(y));
  for (int y = 0; !header.starts_at_top && y < image.height() / 2; ++y)
    std::ranges::swap_ranges(image.row(y), image.row(image.height() - 1 - y));
  if (alpha == TgaAlpha::premultiplied) return with_straight_alpha(std::move(image));
  return image;
}

}  // namespace spritebake

// QOI files, as version 1.0 of the specification describes them. A file has a header, a list of operations and an end
// marker. Each operation produces the next pixels from earlier ones.
#include <algorithm>
#include <array>

#include "codecs/bitmaps.hpp"
#include "codecs/metadata.hpp"

namespace spritebake {
namespace {

constexpr size_t qoi_header_bytes = 14;
constexpr std::string_view qoi_end_marker{"\0\0\0\0\0\0\0\1", 8};

// The first byte of an operation is one of these two, or has its kind in its two highest bits.
constexpr int qoi_rgb = 0xFE;
constexpr int qoi_rgba = 0xFF;
enum class QoiKind : uint8_t { seen_before, small_change, change_by_green, run };

/// Calls `use(code, operands, count)` for each operation. `count` is the number of pixels that the operation produces.
template <class Use>
void for_each_qoi_operation(std::string_view file, size_t pixels, Use use) {
  std::string_view rest = file.substr(qoi_header_bytes);
  while (pixels > 0) {
    if (rest.size() <= qoi_end_marker.size()) throw damaged_image("QOI");
    const int code = static_cast<uint8_t>(rest[0]);
    const auto kind = static_cast<QoiKind>(code >> 6);
    const size_t operands = code == qoi_rgba ? 4 : code == qoi_rgb ? 3 : kind == QoiKind::change_by_green ? 1 : 0;
    const size_t count =
        std::min(pixels, kind == QoiKind::run && operands == 0 ? static_cast<size_t>(code & 63) + 1 : 1);
    use(code, rest.substr(1, operands), count);
    rest.remove_prefix(1 + operands);
    pixels -= count;
  }
  if (!rest.starts_with(qoi_end_marker)) throw damaged_image("QOI");
}

Rgba next_qoi_pixel(Rgba last, int code, std::string_view operands, const std::array<Rgba, 64>& seen) {
  const auto operand = [&](size_t i) { return static_cast<uint8_t>(operands[i]); };
  const auto changed = [&](int r, int g, int b) {
    return Rgba{static_cast<uint8_t>(last.r + r), static_cast<uint8_t>(last.g + g), static_cast<uint8_t>(last.b + b),
                last.a};
  };
  if (code >= qoi_rgb) return {operand(0), operand(1), operand(2), code == qoi_rgba ? operand(3) : last.a};
  const int green = (code & 63) - 32;
  switch (static_cast<QoiKind>(code >> 6)) {
    case QoiKind::seen_before: return seen[static_cast<size_t>(code)];
    case QoiKind::small_change: return changed((code >> 4 & 3) - 2, (code >> 2 & 3) - 2, (code & 3) - 2);
    case QoiKind::change_by_green: return changed(green + (operand(0) >> 4) - 8, green, green + (operand(0) & 15) - 8);
    case QoiKind::run: break;
  }
  return last;
}

}  // namespace

Size qoi_size(std::string_view file) {
  if (!file.starts_with("qoif") || file.size() < qoi_header_bytes || (file[12] != 3 && file[12] != 4))
    throw damaged_image("QOI");
  return checked_size(big_endian_at(file, 4), big_endian_at(file, 8));
}

Image decode_qoi(std::string_view file) {
  const Size size = qoi_size(file);
  // This first pass refuses a truncated file before its image is allocated.
  for_each_qoi_operation(file, size.count(), [](int, std::string_view, size_t) {});

  const bool has_alpha = file[12] == 4;
  Image image = Image::uninitialised(size);
  Rgba* out = image.pixels().data();
  std::array<Rgba, 64> seen = {};
  Rgba pixel{0, 0, 0, 255};
  for_each_qoi_operation(file, size.count(), [&](int code, std::string_view operands, size_t count) {
    pixel = next_qoi_pixel(pixel, code, operands, seen);
    seen[static_cast<size_t>(3 * pixel.r + 5 * pixel.g + 7 * pixel.b + 11 * pixel.a) % seen.size()] = pixel;
    out = std::fill_n(out, count, Rgba{pixel.r, pixel.g, pixel.b, has_alpha ? pixel.a : uint8_t{255}});
  });
  return image;
}

}  // namespace spritebake

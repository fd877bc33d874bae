// BMP files of Windows and OS/2. Where the format leaves a choice, this reader does what browsers do.
//
// A file starts with a 14-byte file header, which ends with the offset of the pixels.
// The info header follows, and starts with its own size. Channel masks and a palette may come next.
// Each version of the info header extends the previous one, except that the 12-byte version has a layout of its own.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>

#include "codecs/bitmaps.hpp"
#include "codecs/libraries.hpp"
#include "codecs/metadata.hpp"
#include "codecs/png_reader.hpp"

namespace spritebake {
namespace {

constexpr size_t bmp_header_start = 14;

enum class BmpStorage : uint8_t { rows, rows_with_masks, runs, jpeg, png };

struct BmpHeader {
  size_t bytes = 0;
  Size size;
  bool starts_at_top = false;
  uint32_t bits = 0;
  BmpStorage storage = BmpStorage::rows;
  /// The bit masks of red, green, blue and alpha. They apply to pixels of 16 bits or more.
  std::array<uint32_t, 4> masks = {};
  size_t palette_start = 0;
  /// The number of palette entries. 0 means as many as the bit depth can index.
  size_t colors = 0;

  int row(int stored) const { return starts_at_top ? stored : size.h - 1 - stored; }
};

BmpStorage bmp_storage(uint32_t compression, uint32_t bits) {
  if (compression == 0 && (bits == 24 || (std::has_single_bit(bits) && bits <= 32))) return BmpStorage::rows;
  if ((compression == 3 || compression == 6) && (bits == 16 || bits == 32)) return BmpStorage::rows_with_masks;
  // Compression 4 means JPEG on Windows, and 24-bit run-length encoding on OS/2.
  if ((compression == 1 && bits == 8) || (compression == 2 && bits == 4) || (compression == 4 && bits == 24))
    return BmpStorage::runs;
  if (compression == 4 || compression == 5) return compression == 4 ? BmpStorage::jpeg : BmpStorage::png;
  throw Error({},
              fmt::format("this BMP file has {} bits a pixel and compression {}, which is not read", bits, compression),
              "export it as PNG");
}

BmpHeader read_bmp_header(std::string_view file) {
  BmpHeader header{.bytes = little_endian_at(file, bmp_header_start)};
  const std::string_view fields = bytes_at(file, bmp_header_start, header.bytes);
  const bool is_oldest = header.bytes == 12;
  const bool is_os2 =
      header.bytes >= 16 && header.bytes <= 64 && header.bytes != 40 && header.bytes != 52 && header.bytes != 56;
  const bool is_known =
      is_oldest || (header.bytes >= 16 && header.bytes <= 64) || header.bytes == 108 || header.bytes == 124;
  if (!file.starts_with("BM") || !is_known || fields.size() < header.bytes) throw damaged_image("BMP");

  // A field that a short header lacks is 0.
  const auto field = [&](size_t at, size_t count = 4) { return little_endian_at(fields, at, count); };
  const int64_t w = static_cast<int32_t>(is_oldest ? field(4, 2) : field(4));
  const int64_t h = static_cast<int32_t>(is_oldest ? field(6, 2) : field(8));
  header.size = checked_size(w, std::abs(h));
  header.starts_at_top = h < 0;
  header.bits = field(is_oldest ? 10 : 14, 2);
  header.storage = bmp_storage(field(16), header.bits);
  header.colors = field(32);
  header.palette_start = bmp_header_start + header.bytes;

  header.masks = header.bits == 16 ? std::array<uint32_t, 4>{0x7C00, 0x3E0, 0x1F}
                                   : std::array<uint32_t, 4>{0xFF0000, 0xFF00, 0xFF};
  if (header.storage == BmpStorage::rows_with_masks) {
    // The masks are in the header if it has room for them, and else follow it.
    const size_t start = bmp_header_start + (is_os2 ? header.bytes : 40);
    const size_t count = field(16) == 6 ? 4 : 3;
    for (size_t i = 0; i < count; ++i) header.masks[i] = little_endian_at(file, start + 4 * i);
    header.palette_start = std::max(header.palette_start, start + 4 * count);
  }
  // An alpha mask in the header applies with any compression. Without that mask, a pixel's spare bits are ignored.
  if (header.bytes >= 56 && !is_os2) header.masks[3] = field(52);
  return header;
}

/// The palette and the pixel data, which follow the header.
struct BmpBody {
  /// Entries that the file lacks are black.
  std::array<Rgba, 256> palette;
  std::string_view pixels;
};

BmpBody read_bmp_body(std::string_view file, const BmpHeader& header) {
  const size_t entry_bytes = header.bytes == 12 ? 3 : 4;
  const size_t most_colors = header.bits >= 1 && header.bits <= 8 ? size_t{1} << header.bits : 0;
  const size_t colors = header.colors == 0 ? most_colors : std::min(header.colors, most_colors);
  size_t pixels_start = little_endian_at(file, 10);
  if (pixels_start == 0) pixels_start = header.palette_start + colors * entry_bytes;
  if (pixels_start < header.palette_start) throw damaged_image("BMP", "its pixels start inside its header");

  BmpBody body{.pixels = bytes_at(file, pixels_start)};
  const std::string_view entries = bytes_at(file.substr(0, pixels_start), header.palette_start, colors * entry_bytes);
  if (colors > 0 && entries.size() < entry_bytes) throw damaged_image("BMP", "it has no palette");
  for (size_t i = 0; i < body.palette.size(); ++i)
    body.palette[i] = from_bgr(little_endian_at(entries, i * entry_bytes, 3));
  return body;
}

/// Extracts one channel from a pixel. If the channel has more than eight bits, the highest eight are kept.
class BmpChannel {
 public:
  BmpChannel(uint32_t mask, uint32_t pixel_bits, uint8_t if_absent) {
    if (pixel_bits < 32) mask &= (1U << pixel_bits) - 1;
    levels_[0] = if_absent;
    if (mask == 0) return;
    const int bits = std::popcount(mask);
    if (std::countr_one(mask >> std::countr_zero(mask)) != bits)
      throw damaged_image("BMP", "a channel's mask has a gap");
    shift_ = std::countr_zero(mask) + std::max(bits - 8, 0);
    most_ = mask >> shift_;
    for (uint32_t value = 0; value <= most_; ++value) levels_[value] = widened_channel(value, most_);
  }

  uint8_t of(uint32_t pixel) const { return levels_[pixel >> shift_ & most_]; }

 private:
  int shift_ = 0;
  uint32_t most_ = 0;
  std::array<uint8_t, 256> levels_ = {};
};

/// The palette index of pixel `x`. The first pixel is in the highest bits of a byte.
size_t packed_index(std::string_view bytes, size_t x, size_t bits) {
  return size_t{static_cast<uint8_t>(bytes[x * bits / 8])} >> (8 - bits - x * bits % 8) & ((size_t{1} << bits) - 1);
}

Image decode_bmp_rows(const BmpHeader& header, const BmpBody& body) {
  const size_t row_bytes = (static_cast<size_t>(header.size.w) * header.bits + 7) / 8;
  const size_t stride = (row_bytes + 3) / 4 * 4;
  if (body.pixels.size() < stride * static_cast<size_t>(header.size.h - 1) + row_bytes) throw damaged_image("BMP");
  const auto channel = [&](size_t i) {
    return BmpChannel(header.bits > 8 ? header.masks[i] : 0, header.bits, i == 3 ? 255 : 0);
  };
  const std::array channels = {channel(0), channel(1), channel(2), channel(3)};
  const size_t pixel_bytes = header.bits / 8;

  Image image = Image::uninitialised(header.size);
  for (int y = 0; y < header.size.h; ++y) {
    const std::string_view stored = body.pixels.substr(stride * static_cast<size_t>(y), row_bytes);
    const std::span<Rgba> row = image.row(header.row(y));
    for (size_t x = 0; x < row.size(); ++x) {
      if (header.bits <= 8) {
        row[x] = body.palette[packed_index(stored, x, header.bits)];
      } else {
        const uint32_t pixel = little_endian_at(stored, x * pixel_bytes, pixel_bytes);
        row[x] = {channels[0].of(pixel), channels[1].of(pixel), channels[2].of(pixel), channels[3].of(pixel)};
      }
    }
  }
  // Many programs declare an alpha channel and leave it all 0, so such an image is made opaque.
  // If its colours are all 0 too, it is a blank frame and stays transparent.
  if (std::ranges::all_of(image.pixels(), [](Rgba pixel) { return pixel.a == 0; }) &&
      std::ranges::any_of(image.pixels(), [](Rgba pixel) { return pixel != clear_pixel; })) {
    for (Rgba& pixel : image.pixels()) pixel.a = 255;
  }
  return image;
}

/// Decodes the run-length data into `image`. If `image` is null, it only checks that the data is complete.
void follow_bmp_runs(const BmpHeader& header, const BmpBody& body, Image* image) {
  enum Escape : uint8_t { end_of_row, end_of_image, move };
  std::string_view rest = body.pixels;
  const auto take = [&](size_t count) {
    if (rest.size() < count) throw damaged_image("BMP");
    const std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(count);
    return taken;
  };
  const auto next = [&] { return static_cast<uint8_t>(take(1)[0]); };
  const auto width = static_cast<size_t>(header.size.w);
  size_t x = 0;
  int y = 0;
  // Draws `count` pixels, repeating those in `bytes` as needed. Pixels past the end of the row are dropped.
  const auto draw = [&](std::string_view bytes, size_t count) {
    const size_t period = bytes.size() * 8 / header.bits;
    for (size_t i = 0; image != nullptr && i < count && x + i < width; ++i) {
      image->row(header.row(y))[x + i] = header.bits == 24 ? from_bgr(little_endian_at(bytes, i % period * 3, 3))
                                                           : body.palette[packed_index(bytes, i % period, header.bits)];
    }
    x += count;
  };
  while (y < header.size.h && (y < header.size.h - 1 || x < width)) {
    if (const size_t repeats = next(); repeats > 0) {
      draw(take((header.bits + 7) / 8), repeats);
      continue;
    }
    const size_t code = next();
    if (code == end_of_image) return;
    if (code == end_of_row) {
      x = 0;
      ++y;
    } else if (code == move) {
      x += next();
      y += next();
    } else {
      const size_t bytes = (code * header.bits + 7) / 8;
      draw(take(bytes), code);
      rest = bytes_at(rest, bytes % 2);
    }
  }
}

}  // namespace

Size bmp_size(std::string_view file) { return read_bmp_header(file).size; }

Image decode_bmp(std::string_view file) {
  const BmpHeader header = read_bmp_header(file);
  const BmpBody body = read_bmp_body(file, header);
  if (header.storage == BmpStorage::jpeg || header.storage == BmpStorage::png) {
    const bool is_png = header.storage == BmpStorage::png;
    if ((is_png ? png_size : jpeg_size)(body.pixels) != header.size)
      throw damaged_image("BMP", "the image in it has another size than its header gives");
    return is_png ? decode_png(body.pixels) : decode_jpeg(body.pixels);
  }
  if (header.storage != BmpStorage::runs) return decode_bmp_rows(header, body);
  follow_bmp_runs(header, body, nullptr);
  Image image(header.size);  // pixels that the runs skip stay clear
  follow_bmp_runs(header, body, &image);
  return image;
}

}  // namespace spritebake

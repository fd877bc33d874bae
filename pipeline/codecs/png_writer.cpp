#include "codecs/png_writer.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "base/bytes.hpp"
#include "codecs/deflate.hpp"
#include "codecs/png_format.hpp"

namespace spritebake {

// Open addressing with Fibonacci hashing, in a table so sparse that the first slot tried is nearly always right.

size_t ColorTable::find(uint32_t color) const {
  size_t slot = color * 0x9E3779B1U >> (32 - slot_bits);
  while (slots_[slot].color != color && slots_[slot].number >= 0) slot = (slot + 1) % slots_.size();
  return slot;
}

bool ColorTable::add(std::span<const Rgba> pixels) {
  if (pixels.empty()) return true;
  uint32_t last = ~std::bit_cast<uint32_t>(pixels.front());
  for (const Rgba pixel : pixels) {
    const auto color = std::bit_cast<uint32_t>(pixel);
    if (color == last) continue;
    last = color;
    Slot& slot = slots_[find(color)];
    if (slot.number >= 0) continue;
    if (colors_.size() == most_colors) return false;
    slot = {color, static_cast<int>(colors_.size())};
    colors_.push_back(pixel);
  }
  return true;
}

void ColorTable::number(std::span<char> out, std::span<const Rgba> pixels) const {
  assert(out.size() == pixels.size());
  for (size_t i = 0; i < pixels.size(); ++i) {
    const Slot& slot = slots_[find(std::bit_cast<uint32_t>(pixels[i]))];
    assert(slot.number >= 0);
    out[i] = static_cast<char>(slot.number);
  }
}

std::vector<Rgba> ordered_palette(std::vector<Rgba> colors) {
  const auto rank = [](Rgba color) { return std::tuple(color.a, 2 * color.r + 5 * color.g + color.b, color); };
  std::sort(colors.begin(), colors.end(), [&](Rgba a, Rgba b) { return rank(a) < rank(b); });
  return colors;
}

namespace {

// A band's bytes are the Adler-32 and the length of its filtered rows, then their deflate piece.

/// Small enough for a band and its filtered copy to stay in the processor's cache; large beside deflate's window.
constexpr int band_pixels = 1 << 17;

/// The rows of a band as a PNG file stores them, with no gaps.
struct StoredRows {
  std::string_view bytes;
  Size size;
  size_t pixel_bytes = 0;

  size_t row_size() const { return static_cast<size_t>(size.w) * pixel_bytes; }
};

/// PNG's filter types. Paeth is left out: it costs as much as deflating and seldom beats the better of `left` and `up`.
enum class Filter : char { none = 0, left = 1, up = 2 };

/// libdeflate takes bytes as they come, which suits indices, and searches further when there is time.
std::string deflate_rows(std::string_view filtered, const StoredRows& rows, Compression compression) {
  if (compression == Compression::best) return deflate_piece(filtered, 9);
  if (rows.pixel_bytes == sizeof(Rgba)) return deflate_pixel_rows(filtered, rows.row_size() + 1);
  return deflate_piece(filtered, compression == Compression::fast ? 1 : 4);
}

void subtract(char* __restrict out, const char* a, const char* b, size_t count) {
  constexpr size_t block = 16;  // a fixed count, which compilers turn into one vector instruction
  size_t i = 0;
  for (; i + block <= count; i += block) {
    for (size_t j = 0; j < block; ++j) out[i + j] = static_cast<char>(a[i + j] - b[i + j]);
  }
  for (; i < count; ++i) out[i] = static_cast<char>(a[i] - b[i]);
}

/// Rows `top` to `bottom`, each after its filter type. The view lasts until this thread's next call.
std::string_view filter_rows(const StoredRows& rows, int top, int bottom, Filter filter) {
  thread_local std::string buffer;
  const size_t row_size = rows.row_size();
  const size_t size = static_cast<size_t>(bottom - top) * (row_size + 1);
  buffer.resize(std::max(buffer.size(), size + pixel_read_ahead));
  std::memset(&buffer[size], 0, pixel_read_ahead);
  char* out = buffer.data();
  for (int y = top; y < bottom; ++y, out += row_size) {
    const char* row = &rows.bytes[static_cast<size_t>(y) * row_size];
    // The row above a band's first belongs to another band, which this one must not depend on.
    const Filter used = filter == Filter::up && y == 0 ? Filter::left : filter;
    *out++ = static_cast<char>(used);
    if (used == Filter::up) {
      subtract(out, row, row - row_size, row_size);
    } else if (used == Filter::left) {
      std::memcpy(out, row, rows.pixel_bytes);
      subtract(out + rows.pixel_bytes, row + rows.pixel_bytes, row, row_size - rows.pixel_bytes);
    } else {
      std::memcpy(out, row, row_size);
    }
  }
  return {buffer.data(), size};
}

/// Pixel art deflates best unfiltered and gradients filtered, so try each filter on some rows from the band's middle.
Filter choose_filter(const StoredRows& rows, Compression compression) {
  if (compression == Compression::fast) return Filter::none;
  const bool thorough = compression == Compression::best;
  const int count = std::min(rows.size.h, std::max(2, band_pixels / (thorough ? 4 : 32) / rows.size.w));
  const int top = (rows.size.h - count) / 2;
  const auto size_with = [&](Filter filter) {
    return deflate_rows(filter_rows(rows, top, top + count, filter), rows, Compression::fast).size();
  };
  // A short sample hides the long matches that unfiltered rows live on, so a filter must win by an eighth.
  size_t least = size_with(Filter::none) * 7 / 8;
  Filter best = Filter::none;
  for (const Filter filter : {Filter::left, Filter::up}) {
    if (const size_t size = size_with(filter); size < least) {
      least = size;
      best = filter;
    }
  }
  return best;
}

void append_chunk(std::string& file, std::string_view type, std::initializer_list<std::string_view> parts) {
  const size_t start = file.size() + 4;
  file.append(4, '\0').append(type);
  for (const std::string_view part : parts) file += part;
  file.replace(start - 4, 4, big_endian(static_cast<uint32_t>(file.size() - start - 4)));
  file += big_endian(libdeflate_crc32(0, &file[start], file.size() - start));
}

void append_palette(std::string& file, std::span<const Rgba> palette) {
  std::string colors;
  std::string alphas;
  for (const Rgba& color : palette) {
    colors += bytes_of(std::span(&color, 1)).substr(0, 3);
    alphas += static_cast<char>(color.a);
  }
  append_chunk(file, "PLTE", {colors});
  // Colours past the end of tRNS are opaque.
  while (alphas.ends_with('\xFF')) alphas.pop_back();
  if (!alphas.empty()) append_chunk(file, "tRNS", {alphas});
}

std::string deflate_band(const StoredRows& rows, Compression compression) {
  const std::string_view filtered = filter_rows(rows, 0, rows.size.h, choose_filter(rows, compression));
  const uint32_t adler = libdeflate_adler32(1, filtered.data(), filtered.size());
  return ByteWriter().put(adler, uint64_t{filtered.size()}, deflate_rows(filtered, rows, compression)).take();
}

}  // namespace

int band_rows(int width) { return std::max(16, band_pixels / width); }

std::string encode_band(const Image& rows, Compression compression, std::span<const Rgba> palette) {
  if (palette.empty()) return deflate_band({bytes_of(rows.pixels()), rows.size(), sizeof(Rgba)}, compression);
  ColorTable table;
  table.add(palette);
  std::string indices(rows.size().area(), '\0');
  table.number(indices, rows.pixels());
  return deflate_band({indices, rows.size(), 1}, compression);
}

std::string assemble_png(Size size, std::span<const std::string> bands, std::span<const Rgba> palette) {
  constexpr std::string_view rgba_8_bits{"\x08\x06\x00\x00\x00", 5};
  constexpr std::string_view indexed_8_bits{"\x08\x03\x00\x00\x00", 5};
  constexpr std::string_view zlib_header = "\x78\x9C";
  size_t total = 96 + palette.size_bytes();
  for (const std::string& band : bands) total += band.size();
  std::string file(png_signature);
  file.reserve(total);
  append_chunk(file, "IHDR",
               {big_endian(static_cast<uint32_t>(size.w)), big_endian(static_cast<uint32_t>(size.h)),
                palette.empty() ? rgba_8_bits : indexed_8_bits});
  if (!palette.empty()) append_palette(file, palette);
  uint32_t adler = 1;
  for (const std::string& band : bands) {
    ByteReader in(band);
    const auto band_adler = in.get<uint32_t>();
    adler = combine_adler32(adler, band_adler, in.get<uint64_t>());
    const std::string ending = &band == &bands.back() ? std::string(final_deflate_block) + big_endian(adler) : "";
    append_chunk(file, "IDAT", {&band == &bands.front() ? zlib_header : "", in.text(), ending});
  }
  append_chunk(file, "IEND", {});
  return file;
}

std::string encode_png(const Image& image, Compression compression) {
  std::vector<std::string> bands;
  const int step = band_rows(image.width());
  for (int y = 0; y < image.height(); y += step) {
    bands.push_back(encode_band(crop(image, {0, y, image.width(), std::min(step, image.height() - y)}), compression));
  }
  return assemble_png(image.size(), bands);
}

}  // namespace spritebake

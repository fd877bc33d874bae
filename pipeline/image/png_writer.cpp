// A band's bytes are the Adler-32 and the length of its filtered rows, then their deflate piece.
#include "image/png_writer.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "base/bytes.hpp"
#include "image/deflate.hpp"
#include "image/png_format.hpp"

namespace spritebake {
namespace {

/// Small enough for a band and its filtered copy to stay in the processor's cache; large beside deflate's window.
constexpr int band_pixels = 1 << 17;

/// PNG's filter types. Paeth is left out: it costs as much as deflating and seldom beats the better of `left` and `up`.
enum class Filter : char { none = 0, left = 1, up = 2 };

int deflate_level(Compression compression) {
  switch (compression) {
    case Compression::fast: return 1;
    case Compression::standard: return 4;
    case Compression::best: break;
  }
  return 9;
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
std::string_view filter_rows(const Image& rows, int top, int bottom, Filter filter) {
  thread_local std::string buffer;
  const size_t row_size = rows.row(0).size_bytes();
  const size_t size = static_cast<size_t>(bottom - top) * (row_size + 1);
  if (buffer.size() < size) buffer.resize(size);
  char* out = buffer.data();
  for (int y = top; y < bottom; ++y, out += row_size) {
    const char* row = bytes_of(rows.row(y)).data();
    // The row above a band's first belongs to another band, which this one must not depend on.
    const Filter used = filter == Filter::up && y == 0 ? Filter::left : filter;
    *out++ = static_cast<char>(used);
    if (used == Filter::up) {
      subtract(out, row, row - row_size, row_size);
    } else if (used == Filter::left) {
      std::memcpy(out, row, sizeof(Rgba));
      subtract(out + sizeof(Rgba), row + sizeof(Rgba), row, row_size - sizeof(Rgba));
    } else {
      std::memcpy(out, row, row_size);
    }
  }
  return {buffer.data(), size};
}

/// Pixel art deflates best unfiltered and gradients filtered, so try each filter on some rows from the band's middle.
Filter choose_filter(const Image& rows, Compression compression) {
  if (compression == Compression::fast) return Filter::none;
  const bool thorough = compression == Compression::best;
  const int count = std::min(rows.height(), std::max(2, band_pixels / (thorough ? 4 : 32) / rows.width()));
  const int top = (rows.height() - count) / 2;
  const auto size_with = [&](Filter filter) { return deflated_size(filter_rows(rows, top, top + count, filter), 1); };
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

}  // namespace

int band_rows(int width) { return std::max(16, band_pixels / width); }

std::string encode_band(const Image& rows, Compression compression) {
  const std::string_view filtered = filter_rows(rows, 0, rows.height(), choose_filter(rows, compression));
  const uint32_t adler = libdeflate_adler32(1, filtered.data(), filtered.size());
  return ByteWriter().put(adler, uint64_t{filtered.size()}, deflate_piece(filtered, deflate_level(compression))).take();
}

std::string assemble_png(Size size, std::span<const std::string> bands) {
  constexpr std::string_view rgba_8_bits{"\x08\x06\x00\x00\x00", 5};
  constexpr std::string_view zlib_header = "\x78\x9C";
  size_t total = 64;
  for (const std::string& band : bands) total += band.size();
  std::string file(png_signature);
  file.reserve(total);
  append_chunk(file, "IHDR",
               {big_endian(static_cast<uint32_t>(size.w)), big_endian(static_cast<uint32_t>(size.h)), rgba_8_bits});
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

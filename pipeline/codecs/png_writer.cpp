#include "codecs/png_writer.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstdlib>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "base/bytes.hpp"
#include "base/per_thread.hpp"
#include "codecs/deflate.hpp"
#include "codecs/png_format.hpp"

namespace spritebake {

// ColorTable uses open addressing with Fibonacci hashing. It is so sparse that the first probe nearly always suffices.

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

// An encoded band holds the Adler-32 and the length of its filtered rows, and then their deflate piece.

/// The pixels in a band. A band and its filtered copy fit in the CPU cache, yet are much larger than deflate's window.
constexpr int band_pixels = 1 << 17;

/// The rows of a band as a PNG file stores them, with no gaps.
struct StoredRows {
  std::string_view bytes;
  Size size;
  size_t pixel_bytes = 0;

  size_t row_size() const { return static_cast<size_t>(size.w) * pixel_bytes; }
};

/// PNG's filter types. Average is left out, since it hardly ever gives the smallest output.
enum class Filter : char { none = 0, left = 1, up = 2, paeth = 4 };

/// RGBA rows normally use our pixel matcher. libdeflate matches at any byte, which suits palette indices.
/// It also searches further, so `best` uses it for all rows.
std::string deflate_rows(std::string_view filtered, const StoredRows& rows, Compression compression) {
  if (compression == Compression::best) return deflate_piece(filtered, rows.pixel_bytes == sizeof(Rgba) ? 9 : 12);
  if (rows.pixel_bytes == sizeof(Rgba)) return deflate_pixel_rows(filtered, rows.row_size() + 1);
  return deflate_piece(filtered, compression == Compression::fast ? 1 : 5);
}

void subtract(char* __restrict out, const char* a, const char* b, size_t count) {
  constexpr size_t block = 16;  // a fixed count, which compilers turn into one vector instruction
  size_t i = 0;
  for (; i + block <= count; i += block) {
    for (size_t j = 0; j < block; ++j) out[i + j] = static_cast<char>(a[i + j] - b[i + j]);
  }
  for (; i < count; ++i) out[i] = static_cast<char>(a[i] - b[i]);
}

/// The Paeth predictor: whichever argument is nearest to left + up - corner.
/// The arithmetic stays within 8 bits, so that compilers vectorise it.
inline uint8_t paeth(uint8_t left, uint8_t up, uint8_t corner) {
  const auto apart = [](uint8_t a, uint8_t b) { return static_cast<uint8_t>((a > b ? a : b) - (a > b ? b : a)); };
  const uint8_t to_left = apart(up, corner);
  const uint8_t to_up = apart(left, corner);
  // If `left` and `up` are on the same side of `corner`, then `corner` is the farthest from the estimate.
  const auto to_corner = static_cast<uint8_t>(apart(to_left, to_up) | ((left < corner) == (up < corner) ? 255 : 0));
  const uint8_t nearer = to_left <= to_up ? left : up;
  return (to_left <= to_up ? to_left : to_up) <= to_corner ? nearer : corner;
}

/// Applies the Paeth filter to a row of `count` bytes. `step` is the size of a pixel in bytes.
void subtract_paeth(char* __restrict out, const char* row, const char* above, size_t step, size_t count) {
  constexpr size_t block = 16;
  subtract(out, row, above, step);
  const auto* left = reinterpret_cast<const uint8_t*>(row);
  const auto* corner = reinterpret_cast<const uint8_t*>(above);
  size_t i = 0;
  for (; i + step + block <= count; i += block) {
    uint8_t guesses[block];
    for (size_t j = 0; j < block; ++j) guesses[j] = paeth(left[i + j], corner[i + step + j], corner[i + j]);
    for (size_t j = 0; j < block; ++j) out[i + step + j] = static_cast<char>(left[i + step + j] - guesses[j]);
  }
  for (; i + step < count; ++i)
    out[i + step] = static_cast<char>(left[i + step] - paeth(left[i], corner[i + step], corner[i]));
}

/// Filters the rows from `top` up to `bottom`, and puts the filter type before each.
/// The returned view is valid until this thread's next call.
std::string_view filter_rows(const StoredRows& rows, int top, int bottom, Filter filter) {
  std::string& buffer = per_thread([] { return std::string(); });
  const size_t row_size = rows.row_size();
  const size_t size = static_cast<size_t>(bottom - top) * (row_size + 1);
  buffer.resize(std::max(buffer.size(), size + pixel_read_ahead));
  std::memset(&buffer[size], 0, pixel_read_ahead);
  char* out = buffer.data();
  for (int y = top; y < bottom; ++y, out += row_size) {
    const char* row = &rows.bytes[static_cast<size_t>(y) * row_size];
    // The row above a band's first belongs to another band, which this one must not depend on.
    const Filter used = filter != Filter::none && y == 0 ? Filter::left : filter;
    *out++ = static_cast<char>(used);
    if (used == Filter::up) {
      subtract(out, row, row - row_size, row_size);
    } else if (used == Filter::paeth) {
      subtract_paeth(out, row, row - row_size, rows.pixel_bytes, row_size);
    } else if (used == Filter::left) {
      std::memcpy(out, row, rows.pixel_bytes);
      subtract(out + rows.pixel_bytes, row + rows.pixel_bytes, row, row_size - rows.pixel_bytes);
    } else {
      std::memcpy(out, row, row_size);
    }
  }
  return {buffer.data(), size};
}

/// The deflated size of a sample of about `pixels` pixels. The sample's rows lie `sixteenths` / 16 down the band.
size_t sample_size(const StoredRows& rows, int sixteenths, int pixels, Filter filter) {
  const int count = std::min(rows.size.h, std::max(2, pixels / rows.size.w));
  const int top = (rows.size.h - count) * sixteenths / 16;
  const std::string_view filtered = filter_rows(rows, top, top + count, filter);
  if (rows.pixel_bytes == sizeof(Rgba)) return deflated_pixel_rows_size(filtered, rows.row_size() + 1);
  return deflate_rows(filtered, rows, Compression::fast).size();
}

/// Pixel art deflates best unfiltered, and gradients deflate best filtered. So the filters are compared on samples of
/// the band, in rounds. A filter that falls too far behind the best is dropped, so a clear case needs only one round.
Filter choose_filter(const StoredRows& rows, Compression compression) {
  // A large band of indices belongs to a colour-reduced page.
  // Neighbouring indices there differ too much for a filter to help.
  if (compression == Compression::fast || (rows.pixel_bytes == 1 && rows.bytes.size() > size_t{2} * band_pixels))
    return Filter::none;
  struct Heat {
    int sixteenths;
    /// How far a filter may trail the best after this round without being dropped, in units of 0.5%.
    size_t margin;
  };
  constexpr Heat heats[] = {{8, 12}, {3, 5}, {13, 3}, {5, 2}, {11, 0}};
  // In a narrow band most matches lie many rows up, which only a long sample shows.
  const bool is_thorough = compression == Compression::best || rows.size.w <= 512;
  const int pixels = band_pixels / (is_thorough ? 8 : 32);
  // The scores need 64 bits, which size_t lacks in WebAssembly.
  std::vector<std::pair<uint64_t, Filter>> racing = {
      {0, Filter::none}, {0, Filter::paeth}, {0, Filter::left}, {0, Filter::up}};
  for (const Heat& heat : heats) {
    for (auto& [size, filter] : racing) {
      // Unfiltered rows gain most from long matches, which a short sample misses. So their size is discounted by 4%.
      const uint64_t weight = filter == Filter::none ? 96 : 100;
      size += sample_size(rows, heat.sixteenths, pixels, filter) * weight;
      // If Paeth makes the first sample this much larger than no filter does, the simpler filters will not help.
      const bool is_clear = &heat == heats && filter == Filter::paeth && !is_thorough;
      if (is_clear && size > racing.front().first * 3 / 2) return Filter::none;
    }
    std::ranges::sort(racing);
    const uint64_t limit = racing.front().first * (200 + heat.margin * (is_thorough ? 6 : 1)) / 200;
    while (racing.back().first > limit) racing.pop_back();
    if (racing.size() == 1 || rows.size.area() <= static_cast<size_t>(pixels)) break;
  }
  return racing.front().second;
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
  std::string band =
      ByteWriter().put(adler, uint64_t{filtered.size()}, deflate_rows(filtered, rows, compression)).take();
  if (compression != Compression::best) return band;
  // In painted art, libdeflate takes short matches that cost more than they save. `standard` can then be smaller.
  std::string usual = deflate_band(rows, Compression::standard);
  return usual.size() < band.size() ? std::move(usual) : std::move(band);
}

}  // namespace

int band_rows(int width) { return std::max(16, band_pixels / width); }

std::string encode_band(const Image& rows, Compression compression, std::span<const Rgba> palette) {
  if (palette.empty()) return deflate_band({bytes_of(rows.pixels()), rows.size(), sizeof(Rgba)}, compression);
  ColorTable table;
  table.add(palette);
  std::string indices(rows.size().count(), '\0');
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

std::string encode_png(const Image& image) {
  std::vector<std::string> bands;
  const int step = band_rows(image.width());
  for (int y = 0; y < image.height(); y += step) {
    const Image rows = crop(image, {0, y, image.width(), std::min(step, image.height() - y)});
    bands.push_back(encode_band(rows, Compression::standard));
  }
  return assemble_png(image.size(), bands);
}

}  // namespace spritebake

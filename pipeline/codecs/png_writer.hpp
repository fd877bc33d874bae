// Writes PNG files as bands of rows that are deflated independently.
//
// A library deflates a page as one stream, on one thread, and all of it after any edit. Bands run on all threads, and
// an edit encodes only those that it touches. The price is that no match reaches across a band's edge. Each band is one
// IDAT chunk of deflate blocks that ends on a byte boundary. Together they are one ordinary zlib stream.
//
// A page is indexed if its bands have 256 colours or fewer between them. Its palette is sorted, so it depends only on
// which colours there are. An edit that keeps those colours leaves the other bands' bytes valid.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "image/image.hpp"

namespace spritebake {

// The distinct colours of some pixels, as long as a palette can hold them.

/// Colours under alpha 0 count like any other, so that bleed survives.
class ColorTable {
 public:
  static constexpr size_t most_colors = 256;

  /// Numbers new colours in the order met. Returns false at the first for which there is no room.
  bool add(std::span<const Rgba> pixels);
  const std::vector<Rgba>& colors() const { return colors_; }
  /// Writes the number of pixels[i] to out[i]. Both spans have the same length, and every colour was added.
  void number(std::span<char> out, std::span<const Rgba> pixels) const;

 private:
  static constexpr int slot_bits = 11;

  struct Slot {
    uint32_t color = 0;
    /// Negative if the slot is free.
    int number = -1;
  };

  /// The slot that has this colour, or the free one where it belongs.
  size_t find(uint32_t color) const;

  std::array<Slot, size_t{1} << slot_bits> slots_;
  std::vector<Rgba> colors_;
};

/// Puts distinct colours in an order that depends only on which they are. By alpha first, so that tRNS can leave out
/// the opaque ones; then by brightness, so that a gradient's indices change slowly and filter well.
std::vector<Rgba> ordered_palette(std::vector<Rgba> colors);

/// A band is never larger at `best` than at `standard`.
enum class Compression : uint8_t { fast, standard, best };

/// How many rows each band of an image of this width has; the last may have fewer.
int band_rows(int width);

/// Filters and deflates the rows of one band. The bytes mean something only to `assemble_png`.
/// With a `palette`, which holds every colour of `rows`, they are stored as 8-bit indices into it.
std::string encode_band(const Image& rows, Compression compression, std::span<const Rgba> palette = {});

/// The file of an image whose bands, from the top, are these. They were all encoded with this palette.
std::string assemble_png(Size size, std::span<const std::string> bands, std::span<const Rgba> palette = {});

/// A whole picture as 32-bit RGBA, on this thread.
std::string encode_png(const Image& image);

}  // namespace spritebake

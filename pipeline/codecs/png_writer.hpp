// Writes PNG files as bands of rows that are deflated independently.
//
// A PNG library deflates a page as one stream on one thread, and deflates all of it again after any edit. Bands are
// encoded on all threads, and an edit encodes only the bands that it touches. The price is that no match reaches across
// a band's edge. Each band is one IDAT chunk of deflate blocks that ends on a byte boundary. Together the bands are one
// ordinary zlib stream.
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

/// Collects the distinct colours of some pixels, up to as many as a palette can hold.
/// Transparent pixels with different RGB values count as different colours, so that colour bleeding survives.
class ColorTable {
 public:
  static constexpr size_t most_colors = 256;

  /// Gives each new colour the next index. Returns false as soon as a colour does not fit.
  bool add(std::span<const Rgba> pixels);
  const std::vector<Rgba>& colors() const { return colors_; }
  /// Writes the index of pixels[i] to out[i]. Both spans have the same length, and every colour must have been added.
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

/// Sorts distinct colours, so that the palette does not depend on the order in which they were found.
/// Alpha is the first key, so that tRNS can leave out the opaque colours.
/// Brightness is the second, so that a gradient's indices change slowly and filter well.
std::vector<Rgba> ordered_palette(std::vector<Rgba> colors);

/// A band is never larger at `best` than at `standard`.
enum class Compression : uint8_t { fast, standard, best };

/// How many rows each band of an image of this width has; the last may have fewer.
int band_rows(int width);

/// Filters and deflates the rows of one band. Only `assemble_png` can interpret the result.
/// If a `palette` is given, it must hold every colour of `rows`, and the pixels are stored as 8-bit indices into it.
std::string encode_band(const Image& rows, Compression compression, std::span<const Rgba> palette = {});

/// Joins encoded bands, given from the top, into a PNG file. All of them must have been encoded with `palette`.
std::string assemble_png(Size size, std::span<const std::string> bands, std::span<const Rgba> palette = {});

/// Encodes a whole image as a 32-bit RGBA PNG file, on the calling thread.
std::string encode_png(const Image& image);

}  // namespace spritebake

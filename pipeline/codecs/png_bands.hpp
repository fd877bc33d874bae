// What the writers of 32-bit and of indexed PNG files share: filtering and deflating a band, and joining the bands.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "image/png_writer.hpp"

namespace spritebake {

/// Small enough for a band and its filtered copy to stay in the processor's cache; large beside deflate's window.
constexpr int band_pixels = 1 << 17;

/// The rows of a band as a PNG file stores them, with no gaps.
struct StoredRows {
  std::string_view bytes;
  Size size;
  size_t pixel_bytes = 0;

  size_t row_size() const { return static_cast<size_t>(size.w) * pixel_bytes; }
};

std::string deflate_band(const StoredRows& rows, Compression compression);

/// The bands hold indices into `palette`, or RGBA if that is empty.
std::string join_bands(Size size, std::span<const Rgba> palette, std::span<const std::string> bands);

}  // namespace spritebake

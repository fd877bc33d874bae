// Writes PNG files of 8-bit indices into a palette (PLTE and tRNS), in bands as png_writer.hpp does.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "image/png_writer.hpp"

namespace spritebake {

/// Puts distinct colours in an order that depends only on which they are. By alpha first, so that tRNS can leave out
/// the opaque ones; then by brightness, so that a gradient's indices change slowly and filter well.
std::vector<Rgba> ordered_palette(std::vector<Rgba> colors);

/// `palette` has at most 256 distinct colours, and among them every colour of `rows`.
std::string encode_indexed_band(const Image& rows, std::span<const Rgba> palette, Compression compression);

/// The file of an image whose bands, from the top, were all encoded with this palette.
std::string assemble_indexed_png(Size size, std::span<const Rgba> palette, std::span<const std::string> bands);

}  // namespace spritebake

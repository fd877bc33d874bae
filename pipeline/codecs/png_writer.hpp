// Writes PNG files as bands of rows that are deflated independently.
//
// One page can so be spread over all threads, and an edit encodes only the bands that it touches. Each band is one IDAT
// chunk of deflate blocks that ends on a byte boundary; the result is one ordinary zlib stream that any reader takes.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "image/image.hpp"

namespace spritebake {

enum class Compression : uint8_t { fast, standard, best };

/// How many rows each band of an image of this width has; the last may have fewer.
int band_rows(int width);

/// Filters and deflates the rows of one band. The bytes mean something only to `assemble_png`.
std::string encode_band(const Image& rows, Compression compression);

/// The file of an image whose bands, from the top, are these.
std::string assemble_png(Size size, std::span<const std::string> bands);

/// Both steps, for a whole image.
std::string encode_png(const Image& image, Compression compression = Compression::standard);

}  // namespace spritebake

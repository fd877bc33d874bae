// The file formats of pages. To write another, add a row to the table in encoders.cpp.
//
// A page is encoded in bands of rows, which are cached and spread over the threads, and the file is assembled from
// them.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "codecs/png_writer.hpp"

namespace spritebake {

struct EncodeOptions {
  Compression compression = Compression::standard;
  /// Every colour of the page, if it is to be stored as indices. Else empty.
  std::span<const Rgba> palette;
};

struct PageEncoder {
  /// The word for it in a rule's "image".
  std::string_view name;
  /// As messages name it.
  std::string_view title;
  /// With its dot.
  std::string_view extension;
  int longest_side = 0;
  bool takes_palette = false;
  /// How many rows each band of a page has. The last may have fewer.
  int (*band_rows)(Size page) = nullptr;
  /// Depends on nothing but its arguments. The bytes mean something only to `assemble`.
  std::string (*encode_band)(const Image& rows, const EncodeOptions& options) = nullptr;
  std::string (*assemble)(Size page, std::span<const std::string> bands, const EncodeOptions& options) = nullptr;
  /// Reads a page back, for `verify`, `diff` and the preview. Throws an Error with no position.
  Image (*decode)(std::string_view file) = nullptr;
};

/// The first is PNG, the default.
std::span<const PageEncoder> all_page_encoders();
inline const PageEncoder& png_encoder() { return all_page_encoders().front(); }

/// The row that has the path's extension, or else PNG.
const PageEncoder& page_encoder_for(std::string_view path);

}  // namespace spritebake

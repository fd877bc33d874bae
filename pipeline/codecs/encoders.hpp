// The file formats of pages. To write another, add a row to the table in encoders.cpp.
//
// A page is encoded in bands of rows, which are cached and spread over the threads, and the file is assembled from
// them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "codecs/png_writer.hpp"

namespace spritebake {

struct PageEncoder;

/// The first is PNG, the default.
std::span<const PageEncoder> all_page_encoders();
const PageEncoder& png_encoder();

/// An entry of a rule's "image": an encoder with its options.
struct PageFormat {
  const PageEncoder* encoder = &png_encoder();
  /// Makes WebP lossy.
  std::optional<int> quality;
  /// The side of a block, or 0 if it is no format for graphics cards.
  int block = 0;
  /// The container of the blocks, which is KTX otherwise.
  bool is_dds = false;
  bool mipmaps = false;
  /// Whether the rows run from the bottom, which only KTX can record.
  bool flip = false;
  /// Whether its pages are premultiplied, by its own key or by the atlas's.
  bool premultiply = false;

  /// The most colours that a page keeps, or 0 for all.
  int colors = 0;
  bool dither = false;
  /// libwebp's option of this name.
  std::optional<int> near_lossless;

  /// Whether a pixel takes on some of its neighbours' colours.
  bool mixes_pixels() const { return quality || block > 0; }
  bool is_lossy() const { return mixes_pixels() || colors > 0 || near_lossless; }
  /// The same format with none of the options that lose pixels. A block format has no such form.
  PageFormat exact() const;
  /// Such as ".png" or ".bc7.ktx".
  std::string ending() const;
  /// Of all that shapes the bytes of its files.
  Digest digest() const;
};

/// What a picture's fourth channel means, which decides which errors a lossy format can hide.
enum class AlphaMeaning : uint8_t {
  straight,       ///< coverage, so a colour matters as far as its alpha shows it
  premultiplied,  ///< coverage that the colours hold already, so a clear pixel must stay 0,0,0,0
  data,           ///< a channel like the others
};

struct EncodeOptions {
  PageFormat format;
  Compression compression = Compression::standard;
  AlphaMeaning alpha = AlphaMeaning::straight;
  /// Every colour of the page, if it is to be stored as indices. Else empty.
  std::span<const Rgba> palette;
};

struct PageEncoder {
  /// The word for it in a rule's "image", and a part of its files' ending.
  std::string_view name;
  /// As messages name it.
  std::string_view title;
  /// The options that its entry may have.
  Words keys;
  int longest_side = 0;
  bool takes_palette = false;
  /// The usual side of its blocks, if it has any.
  int block = 0;
  /// How many rows each band of a page has. The last may have fewer.
  int (*band_rows)(Size page, const PageFormat& format) = nullptr;
  /// Depends on nothing but its arguments. The bytes mean something only to `assemble`.
  std::string (*encode_band)(const Image& rows, const EncodeOptions& options) = nullptr;
  /// The bands of the smaller mipmap levels follow the page's own.
  std::string (*assemble)(Size page, std::span<const std::string> bands, const EncodeOptions& options) = nullptr;
  /// Reads a page back, for `verify`, `diff` and the preview. Throws an Error with no position.
  Image (*decode)(std::string_view file) = nullptr;
  /// The name and version of a library that only some builds have, if it needs one. The version is empty in the others.
  std::pair<std::string, std::string> library;

  bool is_built_in() const { return library.first.empty() || !library.second.empty(); }
};

/// The row whose files have the path's ending, or else PNG.
const PageEncoder& page_encoder_for(std::string_view path);

}  // namespace spritebake

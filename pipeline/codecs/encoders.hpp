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

/// Returns the table of encoders. The first is PNG, the default.
std::span<const PageEncoder> all_page_encoders();
const PageEncoder& png_encoder();

/// An entry of a rule's "image": an encoder with its options.
struct PageFormat {
  const PageEncoder* encoder = &png_encoder();
  /// The quality of lossy WebP. Setting it makes WebP lossy.
  std::optional<int> quality;
  /// The side of a block in pixels, or 0 if this is not a GPU block format.
  int block = 0;
  /// Whether the blocks are stored in a DDS file. Otherwise they are stored in a KTX file.
  bool is_dds = false;
  bool mipmaps = false;
  /// Whether the rows run from the bottom, which only KTX can record.
  bool flip = false;
  /// Whether the pages have premultiplied alpha. Either this entry or the atlas may ask for that.
  bool premultiply = false;

  /// The most colours that a page keeps, or 0 for all.
  int colors = 0;
  bool dither = false;
  /// libwebp's `near_lossless` option.
  std::optional<int> near_lossless;

  /// Whether a pixel takes on some of its neighbours' colours.
  bool mixes_pixels() const { return quality || block > 0; }
  bool is_lossy() const { return mixes_pixels() || colors > 0 || near_lossless; }
  /// Returns this format without its lossy options. A block format is always lossy, and is returned unchanged.
  PageFormat exact() const;
  /// The file extension, such as ".png" or ".bc7.ktx".
  std::string ending() const;
  /// A hash of the encoder and of the options that affect how it encodes given pixels.
  Digest digest() const;
};

/// What a picture's fourth channel means, which decides which errors a lossy format can hide.
enum class AlphaMeaning : uint8_t {
  straight,       ///< coverage; an error in a colour matters in proportion to its alpha
  premultiplied,  ///< coverage, already multiplied into the colours; a transparent pixel must stay 0,0,0,0
  data,           ///< a channel like the others
};

struct EncodeOptions {
  PageFormat format;
  Compression compression = Compression::standard;
  AlphaMeaning alpha = AlphaMeaning::straight;
  /// Every colour of the page, if the page is stored as palette indices. Otherwise empty.
  std::span<const Rgba> palette;
};

struct PageEncoder {
  /// The format's name in a rule's "image". It is also part of the file extension.
  std::string_view name;
  /// The format's name in messages.
  std::string_view title;
  /// The keys that an entry of "image" may have for this format.
  Words keys;
  int longest_side = 0;
  bool takes_palette = false;
  /// The default side of a block, or 0 if this is not a block format.
  int block = 0;
  /// How many rows each band of a page has. The last may have fewer.
  int (*band_rows)(Size page, const PageFormat& format) = nullptr;
  /// Encodes one band. The result depends only on the arguments, and only `assemble` can interpret it.
  std::string (*encode_band)(const Image& rows, const EncodeOptions& options) = nullptr;
  /// Builds the file. `bands` has the page's own bands, and then those of the smaller mipmap levels.
  std::string (*assemble)(Size page, std::span<const std::string> bands, const EncodeOptions& options) = nullptr;
  /// Reads a page back, for `verify`, `diff` and the preview. Throws an Error with no position.
  Image (*decode)(std::string_view file) = nullptr;
  /// The name and version of the optional library that this encoder needs, if any.
  /// The version is empty in a build without that library.
  std::pair<std::string, std::string> library;

  bool is_built_in() const { return library.first.empty() || !library.second.empty(); }
};

/// The encoder for the path's extension. Returns the PNG encoder if none matches.
const PageEncoder& page_encoder_for(std::string_view path);

}  // namespace spritebake

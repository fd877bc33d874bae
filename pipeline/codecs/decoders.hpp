// The types of image file that art comes in. To read another, add a row to the table in decoders.cpp.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "image/patch.hpp"

namespace spritebake {

/// Takes each frame as it is drawn, so that a long film is never in memory as a whole.
using FrameSink = std::function<void(Image&& frame)>;

/// The timing of an animated file. One that does not move has no frames here.
struct Movie {
  /// In milliseconds; 0 where the file gives none.
  std::vector<int> durations;
  /// How often it plays; 0 for ever.
  int repeat = 0;
};

/// Its functions throw an Error, with no position, that says what is wrong with the file.
struct ImageDecoder {
  /// As messages name the type.
  std::string_view name;
  /// In lower case, with their dots.
  Words extensions;
  /// What every such file starts with. A type that has none goes by its extension.
  std::string_view signature;
  /// The size in the header. It throws if that is past the limits of an image, and is called before `decode`.
  Size (*declared_size)(std::string_view file) = nullptr;
  /// The first frame, if the file moves. Null for a type that is known and not read.
  Image (*decode)(std::string_view file) = nullptr;
  /// Each frame is the whole canvas as it is shown then. Null for a type that never moves.
  Movie (*decode_movie)(std::string_view file, const FrameSink& sink) = nullptr;
};

/// The row that has the path's extension, or null.
const ImageDecoder* decoder_for_name(std::string_view path);
/// Whether files of this name are images that we read.
bool is_read_image(std::string_view path);

// These go by the file's first bytes. `named` is the row for its name, which may be null, and decides only if they
// are no known signature. They turn pixels and sizes as the file's EXIF orientation says, which a row's own do not.

Image decode_image(std::string_view file, const ImageDecoder* named = nullptr);
Movie decode_movie(std::string_view file, const ImageDecoder* named, const FrameSink& sink);
/// 0x0 if these bytes, which may be only the start of the file, give no size within the limits.
Size declared_image_size(std::string_view start, const ImageDecoder* named = nullptr);

/// The libraries that decode and encode, each with its version.
std::vector<std::pair<std::string, std::string>> codec_versions();

// For the decoders themselves.

/// Throws an Error if an image of this size is empty or past the limits.
Size checked_size(int64_t w, int64_t h);
/// Throws an Error if so many frames of this size are past the limit.
void check_movie_size(Size canvas, size_t frames);
/// The error for a file that is named like one of this type, and does not start like one.
Error not_of_type(std::string_view type, std::string_view file);
/// The error for a file of this type that cannot be decoded.
Error damaged_image(std::string_view type, std::string_view fault = "it is cut short, or holds something else");

}  // namespace spritebake

// The types of image file that art comes in. To read another, add a row to the table in decoders.cpp.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "image/patch.hpp"

namespace spritebake {

/// Receives each frame as it is decoded, so that a long animation is never in memory as a whole.
using FrameSink = std::function<void(Image&& frame)>;

/// The timing of an animated file. `durations` is empty for a still image.
struct Movie {
  /// Each frame's duration in milliseconds, or 0 where the file gives none.
  std::vector<int> durations;
  /// How many times the animation plays. 0 means for ever.
  int repeat = 0;
};

/// One type of image file: a row of the decoder table.
/// Its functions throw an Error, with no position, that says what is wrong with the file.
struct ImageDecoder {
  /// The type's name in messages.
  std::string_view name;
  /// In lower case, with their dots.
  Words extensions;
  /// The bytes that every file of this type starts with. A type with no signature is recognised by its extension.
  std::string_view signature;
  /// Reads the image size from the header, and throws if it is past the limits. It is called before `decode`.
  Size (*declared_size)(std::string_view file) = nullptr;
  /// Decodes the image, or the first frame of an animation. Null for a type that we recognise but cannot read.
  Image (*decode)(std::string_view file) = nullptr;
  /// Passes each frame to `sink`, composited onto the whole canvas. Null for a type that cannot be animated.
  Movie (*decode_movie)(std::string_view file, const FrameSink& sink) = nullptr;
};

/// The decoder for the path's extension, or null.
const ImageDecoder* decoder_for_name(std::string_view path);
/// Whether files of this name are images that we read.
bool is_read_image(std::string_view path);

// The next three functions choose the decoder by the file's signature.
// `named` is the decoder for the file's name, or null. It is used only if no signature matches.
// These functions apply the file's EXIF orientation to pixels and sizes, which the functions of an ImageDecoder do not.

Image decode_image(std::string_view file, const ImageDecoder* named = nullptr);
Movie decode_movie(std::string_view file, const ImageDecoder* named, const FrameSink& sink);
/// Reads the image size from `start`, which may be only the first bytes of the file.
/// Returns 0x0 if they give no size within the limits.
Size declared_image_size(std::string_view start, const ImageDecoder* named = nullptr);

/// The libraries that decode and encode, each with its version.
std::vector<std::pair<std::string, std::string>> codec_versions();

// For the decoders themselves.

/// Throws an Error if an image of this size is empty or past the limits.
Size checked_size(int64_t w, int64_t h);
/// Throws an Error if so many frames of this size are past the limit.
void check_movie_size(Size canvas, size_t frames);
/// The error for a file that has the extension of `type`, but not its signature.
Error not_of_type(std::string_view type, std::string_view file);
/// The error for a file of this type that cannot be decoded.
Error damaged_image(std::string_view type, std::string_view fault = "it is cut short, or holds something else");

}  // namespace spritebake

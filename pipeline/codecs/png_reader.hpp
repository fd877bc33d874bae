// Reads PNG files of every flavour, through lodepng with libdeflate as its zlib.
//
// If the pixels can be read, they are: damage elsewhere in a file is ignored, as viewers ignore it.
#pragma once

#include <string>
#include <string_view>

#include "codecs/decoders.hpp"
#include "image/image.hpp"

namespace spritebake {

/// A page may be as large as `max_size` allows, which is more pixels than a source may have.
enum class ImageLimit : uint8_t { source, page };

/// Stored values are used as they are: gamma and ICC chunks are ignored, and 16 bits become the high byte.
/// Throws an Error, with no position, that says what is wrong with the file or what it is instead.
Image decode_png(std::string_view file, ImageLimit limit = ImageLimit::source);

// Rows of the decoders' table.
Size png_size(std::string_view file);
/// Unlike `decode_png`, it gives an animation's first frame, which need not be the file's default image.
Image decode_png_first_frame(std::string_view file);
Movie decode_png_movie(std::string_view file, const FrameSink& sink);

std::string lodepng_version();

}  // namespace spritebake

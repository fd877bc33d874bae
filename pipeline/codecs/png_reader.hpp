// Reads PNG files of every flavour, through lodepng with libdeflate as its zlib.
//
// A file is accepted if its pixels can be read. Damage elsewhere in it is ignored, as viewers ignore it.
#pragma once

#include <string>
#include <string_view>

#include "codecs/decoders.hpp"
#include "image/image.hpp"

namespace spritebake {

/// Which size limit applies.
/// An atlas page may be as large as `max_size` allows, so it may have more pixels than a source image.
enum class ImageLimit : uint8_t { source, page };

/// Stored values are used as they are: gamma and ICC chunks are ignored, and a 16-bit sample is cut to its high byte.
/// Throws an Error, with no position, that says what is wrong with the file or what it is instead.
Image decode_png(std::string_view file, ImageLimit limit = ImageLimit::source);

// The functions for the decoder table. decoders.hpp says what each does.
Size png_size(std::string_view file);
/// Unlike `decode_png`, it gives an animation's first frame, which need not be the file's default image.
Image decode_png_first_frame(std::string_view file);
Movie decode_png_movie(std::string_view file, const FrameSink& sink);

std::string lodepng_version();

}  // namespace spritebake

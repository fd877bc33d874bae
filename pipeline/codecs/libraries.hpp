// The decoders that only pass a file to a library. decoders.hpp says what each function does.
#pragma once

#include "codecs/decoders.hpp"

namespace spritebake {

Size jpeg_size(std::string_view file);
Image decode_jpeg(std::string_view file);
std::string libjpeg_version();

Size gif_size(std::string_view file);
Image decode_gif(std::string_view file);
Movie decode_gif_movie(std::string_view file, const FrameSink& sink);
std::string giflib_version();

}  // namespace spritebake

// The decoders that only pass a file to a library. decoders.hpp says what each function does.
#pragma once

#include "codecs/decoders.hpp"

namespace spritebake {

/// Before the turn that its EXIF orientation asks for, which `decode_jpeg` makes.
Size jpeg_size(std::string_view file);
Image decode_jpeg(std::string_view file);
std::string libjpeg_version();

Size gif_size(std::string_view file);
Image decode_gif(std::string_view file);
Movie decode_gif_movie(std::string_view file);
std::string giflib_version();

/// For BMP and TGA.
Size bitmap_size(std::string_view file);
Image decode_bitmap(std::string_view file);
std::string stb_image_version();

}  // namespace spritebake

#include "codecs/decoders.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/path.hpp"
#include "codecs/deflate.hpp"
#include "codecs/libraries.hpp"
#include "codecs/png_format.hpp"
#include "codecs/png_reader.hpp"
#include "codecs/webp.hpp"

namespace spritebake {
namespace {

const std::vector<ImageDecoder>& all_decoders() {
  static const std::vector<ImageDecoder> decoders = {
      {"PNG",
       {".png"},
       png_signature,
       png_size,
       [](std::string_view file) { return decode_png(file); },
       decode_png_movie},
      {"JPEG", {".jpg", ".jpeg"}, "\xFF\xD8\xFF", jpeg_size, decode_jpeg},
      {"GIF", {".gif"}, "GIF8", gif_size, decode_gif, decode_gif_movie},
      {"WebP", {".webp"}, "RIFF", webp_size, decode_webp, decode_webp_movie},
      {"BMP", {".bmp"}, "BM", bitmap_size, decode_bitmap},
      {"TGA", {".tga"}, "", bitmap_size, decode_bitmap},
      {"SVG", {".svg", ".svgz"}},
      {"Photoshop", {".psd"}, "8BPS"},
      {"GIMP", {".xcf"}, "gimp xcf"},
      {"Krita", {".kra"}},
      {"TIFF", {".tif", ".tiff"}, "II*"},
      {"AVIF", {".avif"}},
  };
  return decoders;
}

const ImageDecoder& decoder_for_bytes(std::string_view file, const ImageDecoder* named) {
  for (const ImageDecoder& decoder : all_decoders()) {
    if (decoder.signature.empty() || !file.starts_with(decoder.signature)) continue;
    if (decoder.decode != nullptr) return decoder;
    throw Error({}, fmt::format("this is a {} file, whatever its name says", decoder.name), "export it as PNG");
  }
  if (file.starts_with("version https://git-lfs"))
    throw Error({}, "this is a Git LFS pointer, not the image itself", "run `git lfs pull`");
  return named != nullptr && named->decode != nullptr ? *named : all_decoders().front();
}

}  // namespace

const ImageDecoder* decoder_for_name(std::string_view path) {
  const std::string extension = extension_of(path);
  for (const ImageDecoder& decoder : all_decoders()) {
    if (std::ranges::count(decoder.extensions, extension) > 0) return &decoder;
  }
  return nullptr;
}

bool is_read_image(std::string_view path) {
  const ImageDecoder* decoder = decoder_for_name(path);
  return decoder != nullptr && decoder->decode != nullptr;
}

Image decode_image(std::string_view file, const ImageDecoder* named) {
  const ImageDecoder& decoder = decoder_for_bytes(file, named);
  decoder.declared_size(file);
  return decoder.decode(file);
}

Movie decode_movie(std::string_view file, const ImageDecoder* named) {
  const ImageDecoder& decoder = decoder_for_bytes(file, named);
  decoder.declared_size(file);
  return decoder.decode_movie != nullptr ? decoder.decode_movie(file) : Movie();
}

Size declared_image_size(std::string_view start, const ImageDecoder* named) {
  Size size;
  Diagnostics().attempt([&] { size = decoder_for_bytes(start, named).declared_size(start); });
  return size;
}

std::vector<std::pair<std::string, std::string>> codec_versions() {
  return {{"giflib", giflib_version()},   {"libdeflate", libdeflate_version()}, {"libjpeg-turbo", libjpeg_version()},
          {"libwebp", libwebp_version()}, {"lodepng", lodepng_version()},       {"stb_image", stb_image_version()}};
}

Size checked_size(int64_t w, int64_t h) {
  check_image_size(w, h);
  if (w <= 0 || h <= 0) throw Error({}, "this image has no pixels", "export it again");
  return {static_cast<int>(w), static_cast<int>(h)};
}

void check_movie_size(Size canvas, size_t frames) {
  if (frames <= limits::movie_frames && canvas.area() * frames <= limits::movie_pixels) return;
  throw Error(
      {},
      fmt::format("{} of {} are past the limit of {} or {} in all", count_of(frames, "frame"), to_string(canvas),
                  count_of(limits::movie_frames, "frame"), count_of(limits::movie_pixels, "pixel")),
      "split it into several files, or scale it down");
}

Error damaged_image(std::string_view type, std::string_view fault) {
  return {{},
          fmt::format("this {} file is damaged: {}", type, fault),
          "export it again, or restore it from version control"};
}

}  // namespace spritebake

#include "codecs/decoders.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/path.hpp"
#include "codecs/bitmaps.hpp"
#include "codecs/deflate.hpp"
#include "codecs/libraries.hpp"
#include "codecs/metadata.hpp"
#include "codecs/png_format.hpp"
#include "codecs/png_reader.hpp"
#include "codecs/webp.hpp"
#include "image/edges.hpp"

namespace spritebake {
namespace {

const std::vector<ImageDecoder>& all_decoders() {
  static const std::vector<ImageDecoder> decoders = {
      {"PNG", {".png", ".apng"}, png_signature, png_size, decode_png_first_frame, decode_png_movie},
      {"JPEG", {".jpg", ".jpeg", ".jfif", ".jpe"}, "\xFF\xD8\xFF", jpeg_size, decode_jpeg},
      {"GIF", {".gif"}, "GIF8", gif_size, decode_gif, decode_gif_movie},
      {"WebP", {".webp"}, "RIFF", webp_size, decode_webp, decode_webp_movie},
      {"BMP", {".bmp"}, "BM", bmp_size, decode_bmp},
      {"TGA", {".tga"}, "", tga_size, decode_tga},
      {"QOI", {".qoi"}, "qoif", qoi_size, decode_qoi},
      // Documents of painting and drawing programs, some of which documents/ reads.
      // TGA has no signature, so no signature here may match the start of a valid TGA file.
      {"SVG", {".svg", ".svgz"}, "<svg"},
      {"Photoshop", {".psd", ".psb"}, "8BPS"},
      {"GIMP", {".xcf"}, "gimp xcf"},
      {"Krita", {".kra", ".krz"}},
      {"OpenRaster", {".ora"}},
      {"Piskel", {".piskel"}},
      {"Pixelorama", {".pxo"}},
      {"Pixilart", {".pixil"}},
      {"Pyxel Edit", {".pyxel"}},
      {"GraphicsGale", {".gal"}},
      {"Paint.NET", {".pdn"}, "PDN3"},
      {"PaintShop Pro", {".pspimage"}},
      {"PaintTool SAI", {".sai", ".sai2"}},
      {"MediBang", {".mdp"}},
      {"Clip Studio", {".clip"}, "CSFCHUNK"},
      {"Procreate", {".procreate"}},
      {"Pixelmator", {".pxd", ".pxm"}},
      {"Affinity", {".af", ".afdesign", ".afphoto"}},
      {"Illustrator", {".ai"}},
      {"EPS", {".eps"}},
      {"CorelDRAW", {".cdr"}},
      {"Sketch", {".sketch"}},
      // Other types of image and texture.
      {"TIFF", {".tif", ".tiff"}, "II*"},
      {"AVIF", {".avif"}},
      {"HEIC", {".heic", ".heif"}},
      {"JPEG XL", {".jxl"}, "\xFF\x0A"},
      {"JPEG 2000", {".jp2", ".j2k"}},
      {"PCX", {".pcx"}},
      {"IFF", {".iff", ".ilbm", ".lbm"}},
      {"ICO", {".ico", ".cur"}},
      {"ICNS", {".icns"}, "icns"},
      {"PNM", {".pnm", ".pbm", ".pgm", ".ppm", ".pam"}},
      {"XPM", {".xpm"}, "/* XPM"},
      {"OpenEXR", {".exr"}, "v/1\x01"},
      {"Radiance", {".hdr"}, "#?RADIANCE"},
      {"DDS", {".dds"}, "DDS "},
      {"KTX", {".ktx", ".ktx2"}, "\xABKTX"},
      {"PVR", {".pvr"}, "PVR\x03"},
      {"ASTC", {".astc"}, "\x13\xAB\xA1\x5C"},
      {"Basis", {".basis"}},
  };
  return decoders;
}

Error misnamed_image(std::string_view type) {
  const bool starts_with_vowel = std::string_view("AEIO").find(type.front()) != std::string_view::npos;
  return {{},
          fmt::format("this is {} {} file, whatever its name says", starts_with_vowel ? "an" : "a", type),
          "export it as PNG"};
}

bool is_lfs_pointer(std::string_view file) { return file.starts_with("version https://git-lfs"); }

const ImageDecoder& decoder_for_bytes(std::string_view file, const ImageDecoder* named) {
  for (const ImageDecoder& decoder : all_decoders()) {
    if (decoder.signature.empty() || !file.starts_with(decoder.signature)) continue;
    if (decoder.decode != nullptr) return decoder;
    throw misnamed_image(decoder.name);
  }
  if (bytes_at(file, 4, 7) == "ftypavi") throw misnamed_image("AVIF");
  if (bytes_at(file, 4, 7) == "ftyphei") throw misnamed_image("HEIC");
  if (is_lfs_pointer(file)) throw not_of_type("image", file);
  return named != nullptr && named->decode != nullptr ? *named : all_decoders().front();
}

/// Rotates and mirrors the image as its EXIF `orientation`, from 1 to 8, says.
Image upright(Image image, int orientation) {
  if (orientation == 3 || orientation == 4) std::ranges::reverse(image.pixels());
  if (orientation == 5 || orientation == 6) image = turned_clockwise(image);
  if (orientation == 7 || orientation == 8) image = turned_anticlockwise(image);
  if (orientation == 2 || orientation == 4 || orientation == 5 || orientation == 7) {
    for (int y = 0; y < image.height(); ++y) std::ranges::reverse(image.row(y));
  }
  return image;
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
  return upright(decoder.decode(file), exif_orientation(file));
}

Movie decode_movie(std::string_view file, const ImageDecoder* named, const FrameSink& sink) {
  const ImageDecoder& decoder = decoder_for_bytes(file, named);
  decoder.declared_size(file);
  if (decoder.decode_movie == nullptr) return {};
  std::optional<int> orientation;
  return decoder.decode_movie(file, [&](Image&& frame) {
    if (!orientation) orientation = exif_orientation(file);
    sink(upright(std::move(frame), *orientation));
  });
}

Size declared_image_size(std::string_view start, const ImageDecoder* named) {
  Size size;
  Diagnostics().attempt([&] { size = decoder_for_bytes(start, named).declared_size(start); });
  return exif_orientation(start) >= 5 ? turned(size) : size;
}

std::vector<std::pair<std::string, std::string>> codec_versions() {
  return {{"giflib", giflib_version()},
          {"libdeflate", libdeflate_version()},
          {"libjpeg-turbo", libjpeg_version()},
          {"libwebp", libwebp_version()},
          {"lodepng", lodepng_version()}};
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

Error not_of_type(std::string_view type, std::string_view file) {
  if (is_lfs_pointer(file)) return {{}, "this is a Git LFS pointer, not the image itself", "run `git lfs pull`"};
  for (const ImageDecoder& decoder : all_decoders()) {
    if (decoder.decode != nullptr && !decoder.signature.empty() && file.starts_with(decoder.signature))
      return {{}, fmt::format("this is a {} file, whatever its name says", decoder.name), "correct its ending"};
  }
  return damaged_image(type);
}

Error damaged_image(std::string_view type, std::string_view fault) {
  return {{},
          fmt::format("this {} file is damaged: {}", type, fault),
          "export it again, or restore it from version control"};
}

}  // namespace spritebake

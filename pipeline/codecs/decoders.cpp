#include "codecs/decoders.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "base/error.hpp"
#include "base/path.hpp"
#include "codecs/png_format.hpp"
#include "codecs/png_reader.hpp"

namespace spritebake {
namespace {

const std::vector<ImageDecoder>& all_decoders() {
  static const std::vector<ImageDecoder> decoders = {
      {"PNG", {".png"}, png_signature, [](std::string_view file) { return decode_png(file); }, declared_png_size},
      {"JPEG", {".jpg", ".jpeg"}, "\xFF\xD8\xFF"},
      {"GIF", {".gif"}, "GIF8"},
      {"BMP", {".bmp"}, "BM"},
      {"WebP", {".webp"}, "RIFF"},
      {"TGA", {".tga"}, ""},
      {"Photoshop", {}, "8BPS"},
  };
  return decoders;
}

/// A file with no known signature goes to the PNG decoder, which says what else it may be.
const ImageDecoder& decoder_for_bytes(std::string_view start) {
  for (const ImageDecoder& decoder : all_decoders()) {
    if (!decoder.signature.empty() && start.starts_with(decoder.signature)) return decoder;
  }
  return all_decoders().front();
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

bool is_unread_image(std::string_view path) { return decoder_for_name(path) != nullptr && !is_read_image(path); }

Image decode_image(std::string_view file) {
  const ImageDecoder& decoder = decoder_for_bytes(file);
  if (decoder.decode != nullptr) return decoder.decode(file);
  throw Error({}, fmt::format("this is a {} file, whatever its name says", decoder.name), "export it as PNG");
}

Size declared_image_size(std::string_view start) {
  const ImageDecoder& decoder = decoder_for_bytes(start);
  return decoder.declared_size != nullptr ? decoder.declared_size(start) : Size{};
}

}  // namespace spritebake

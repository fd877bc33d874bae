#include "generate/wire_image.hpp"

#include <cstring>

#include "base/json_text.hpp"
#include "base/limits.hpp"
#include "image/png_reader.hpp"
#include "image/png_writer.hpp"

namespace spritebake::generate {
namespace {

constexpr std::string_view base64_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

std::string to_base64(std::string_view bytes) {
  std::string text;
  size_t bits = 0;
  int held = 0;
  for (const char byte : bytes) {
    bits = bits << 8 | static_cast<unsigned char>(byte);
    for (held += 8; held >= 6; held -= 6) text += base64_digits[bits >> (held - 6) & 63];
  }
  if (held > 0) text += base64_digits[bits << (6 - held) & 63];
  return text.append((4 - text.size() % 4) % 4, '=');
}

/// Skips whatever is no digit, such as padding and line ends.
std::string from_base64(std::string_view text) {
  std::string bytes;
  size_t bits = 0;
  int held = 0;
  for (const char c : text) {
    const size_t digit = base64_digits.find(c);
    if (digit == std::string_view::npos) continue;
    bits = bits << 6 | digit;
    for (held += 6; held >= 8; held -= 8) bytes += static_cast<char>(bits >> (held - 8));
  }
  return bytes;
}

Image from_rgba_bytes(std::string_view bytes, int width) {
  const size_t row = static_cast<size_t>(width) * sizeof(Rgba);
  if (bytes.empty() || bytes.size() % row != 0) throw Error({}, "an image's bytes are no whole number of rows");
  const auto height = static_cast<int>(bytes.size() / row);
  check_image_size(width, height);
  Image image = Image::uninitialised({width, height});
  std::memcpy(image.pixels().data(), bytes.data(), bytes.size());
  return image;
}

}  // namespace

std::string size_json(Size size) {
  return json_object({{"width", std::to_string(size.w)}, {"height", std::to_string(size.h)}});
}

std::string image_json(const Image& image) {
  return json_object({{"type", json_string("base64")}, {"base64", json_string(to_base64(encode_png(image)))}});
}

Image read_wire_image(const Json& json) {
  std::string_view text = json.at("base64").string();
  if (text.starts_with("data:")) text.remove_prefix(text.find(',') + 1);
  const std::string bytes = from_base64(text);
  const Json* type = json.find("type");
  if (type == nullptr || type->string() != "rgba_bytes") return decode_png(bytes);
  return from_rgba_bytes(bytes, json.at("width").integer(1, limits::image_side));
}

}  // namespace spritebake::generate

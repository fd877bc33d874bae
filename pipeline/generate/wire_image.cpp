#include "generate/wire_image.hpp"

#include <cstring>

#include "base/base64.hpp"
#include "base/json_text.hpp"
#include "base/limits.hpp"
#include "image/png_reader.hpp"
#include "image/png_writer.hpp"

namespace spritebake::generate {
namespace {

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

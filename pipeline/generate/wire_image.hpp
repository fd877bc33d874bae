// Images as the API writes them in JSON.
#pragma once

#include <string>

#include "base/json.hpp"
#include "image/image.hpp"

namespace spritebake::generate {

/// {"width": ..., "height": ...}
std::string size_json(Size size);
/// {"type": "base64", "base64": ...}, holding a PNG file.
std::string image_json(const Image& image);
/// Reads that form, with or without a "data:" prefix, and the type "rgba_bytes" with a "width". Throws an Error.
Image read_wire_image(const Json& json);

}  // namespace spritebake::generate

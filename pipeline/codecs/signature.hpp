// A mark in a PNG or WebP file that says that spritebake drew it. It is an empty chunk of a type of our own, which
// readers skip and which an editor drops when it saves the picture.
#pragma once

#include <string>
#include <string_view>

namespace spritebake {

/// `file` is a whole PNG or WebP file from one of our encoders.
std::string with_signature(std::string file);

bool has_signature(std::string_view file);

}  // namespace spritebake

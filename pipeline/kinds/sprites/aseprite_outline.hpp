// All that a bake needs of an Aseprite file but its pixels. It is cached, so that an unchanged file is not read.
#pragma once

#include "aseprite/document.hpp"

namespace spritebake {

std::string encode_outline(const aseprite::Document& document);
/// A document with its size, tags and slices, its frames' durations, and its layers' names and groups.
aseprite::Document decode_outline(std::string_view bytes);

}  // namespace spritebake

// Writes the frame members that TexturePacker's JSON formats and Aseprite's have in common.
#pragma once

#include "atlas/manifest.hpp"

namespace spritebake {

void write_size(JsonWriter& json, Size size);
void write_rect(JsonWriter& json, const Rect& rect);

/// Adds a frame's place and sizes to the open object.
void write_frame_place(JsonWriter& json, const Manifest::Entry& region);

}  // namespace spritebake

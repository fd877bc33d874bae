// The sprites and animations of an Aseprite file: its frames, numbered from 0, and its tags.
#pragma once

#include "kinds/sprites/reader.hpp"

namespace spritebake {

FileArt read_aseprite_art(const ArtFile& file, int frame_ms, Sources& sources);

}  // namespace spritebake

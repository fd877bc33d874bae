// The sprites and animations of a sheet. Its cells are numbered from 0, row by row.
#pragma once

#include "kinds/sprites/reader.hpp"

namespace spritebake {

/// `file.sheet` is not null.
FileArt read_sheet(const ArtFile& file, int frame_ms, Sources& sources);

}  // namespace spritebake

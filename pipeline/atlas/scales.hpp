// What becomes of an atlas's lengths and paths at each of its scales.
#pragma once

#include <string>

#include "atlas/settings.hpp"
#include "atlas/sprite_settings.hpp"

namespace spritebake {

/// Empty for the first scale, which lies in the atlas's own folder, and such as "0.5x" for the others.
std::string scale_folder(const AtlasSettings& settings, double scale);

/// To the nearest pixel, halves away from zero, so that a mirrored shift stays mirrored.
int scaled_length(int length, double scale);
/// Each side is at least 1.
Size scaled_size(Size size, double scale);
/// For a sprite that is stretched from one size to another. If the borders left a middle, they still do.
Borders scaled_borders(const Borders& borders, Size from, Size to);

}  // namespace spritebake

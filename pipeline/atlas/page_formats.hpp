// The key "image" of a rule's "atlas", and what its formats ask of the other settings.
#pragma once

#include <vector>

#include "atlas/settings.hpp"

namespace spritebake {

/// Lossy WebP stores one hue for each square of this side, and blends it with the next square's.
constexpr int webp_color_cell = 2;

/// A word, an object with a "format" and its options, or a list of those. There is at least one.
std::vector<PageFormat> read_page_formats(const Json& image, Diagnostics& diagnostics);

/// Sets the defaults that lossy formats and bleed change, and reports the settings that a format cannot have.
void adapt_to_formats(const Json& atlas, AtlasSettings& settings, Diagnostics& diagnostics);

}  // namespace spritebake

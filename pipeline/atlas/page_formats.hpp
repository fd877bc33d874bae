// The key "image" of a rule's "atlas", and what its formats ask of the other settings.
#pragma once

#include <vector>

#include "atlas/settings.hpp"

namespace spritebake {

/// Lossy WebP stores one hue for each square of this side, and blends it with the next square's.
constexpr int webp_color_cell = 2;

/// A word, an object with a "format" and its options, or a list of those. There is at least one.
void read_page_formats(const Json& image, AtlasSettings& settings, Diagnostics& diagnostics);

/// Sets the defaults that lossy formats and bleed change, and reports the settings that a format cannot have.
void adapt_to_formats(const Json& atlas, AtlasSettings& settings, Diagnostics& diagnostics);

/// For an engine that would show dark fringes: turns `bleed` on, and makes room for it, unless the rule's `atlas` says
/// otherwise. That is null if the rule has none.
void bleed_by_default(const Json* atlas, AtlasSettings& settings);

}  // namespace spritebake

// Reads the key "image" of a rule's "atlas", and adapts the other settings to the page formats that it names.
#pragma once

#include <vector>

#include "atlas/settings.hpp"

namespace spritebake {

/// Lossy WebP stores one chroma sample for each square with this side, and interpolates between neighbouring samples.
constexpr int webp_color_cell = 2;

/// Reads "image" into `settings.formats`.
/// The value is a format's name, an object with a "format" and its options, or a non-empty list of those.
void read_page_formats(const Json& image, AtlasSettings& settings, Diagnostics& diagnostics);

/// Sets the defaults that depend on lossy formats and on bleed. Reports any setting that conflicts with a format.
void adapt_to_formats(const Json& atlas, AtlasSettings& settings, Diagnostics& diagnostics);

/// Turns `bleed` on and adds padding for it, for an engine that would otherwise show dark fringes.
/// The rule's own settings take priority. `atlas` is the rule's "atlas" object, or null if it has none.
void bleed_by_default(const Json* atlas, AtlasSettings& settings);

}  // namespace spritebake

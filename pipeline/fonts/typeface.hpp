// TrueType and OpenType fonts. FreeType draws their glyphs, and HarfBuzz finds their kerning.
//
// Both work in integers, so every system gives the same pixels. The functions throw Errors that have no position.
#pragma once

#include <functional>

#include "fonts/metrics.hpp"

namespace spritebake {

bool has_typeface_name(std::string_view path);

/// The name by which an SVG file's text asks for the font.
std::string family_of_typeface(std::string_view file);

struct GlyphStyle {
  /// Pixels to the em.
  double size = 0;
  bool antialias = true;
  /// That of a distance field, from `least_spread` to `most_spread`, or 0 for none.
  int spread = 0;
};

/// FreeType's limits.
constexpr int least_spread = 2;
constexpr int most_spread = 32;

/// Draws those of the sorted `characters` that the font has, in white, and gives each to `sink`. A glyph with no
/// pixels is one clear pixel. The result has no kerning.
FontMetrics draw_glyphs(std::string_view file, std::u32string_view characters, const GlyphStyle& style,
                        const std::function<void(Image)>& sink);

struct Kerning {
  int units_per_em = 0;
  /// Sorted, and in those units.
  std::vector<KerningPair> pairs;
};

Kerning find_kerning(std::string_view file, std::u32string_view characters);

/// The two libraries, each with its version.
std::vector<std::pair<std::string, std::string>> font_library_versions();

}  // namespace spritebake

// TrueType and OpenType fonts. FreeType draws their glyphs, and HarfBuzz finds their kerning.
//
// Both work in integers, so every system gives the same pixels. The functions throw Errors that have no position.
#pragma once

#include <functional>

#include "fonts/metrics.hpp"

namespace spritebake {

bool has_typeface_name(std::string_view path);

/// Returns the font's family name, by which the text in an SVG file selects it.
std::string family_of_typeface(std::string_view file);

struct GlyphStyle {
  /// The font size, in pixels per em.
  double size = 0;
  bool antialias = true;
  /// The spread of the distance field in pixels, from `least_spread` to `most_spread`. 0 means no distance field.
  int spread = 0;
};

/// FreeType's limits on the spread of a distance field.
constexpr int least_spread = 2;
constexpr int most_spread = 32;

/// Draws each of `characters` that the font has, in white, and passes the image to `sink`. `characters` must be sorted.
/// A blank glyph is passed as one transparent pixel. The returned metrics have no kerning.
FontMetrics draw_glyphs(std::string_view file, std::u32string_view characters, const GlyphStyle& style,
                        const std::function<void(Image)>& sink);

struct Kerning {
  int units_per_em = 0;
  /// The pairs are sorted, and their amounts are in font units.
  std::vector<KerningPair> pairs;
};

Kerning find_kerning(std::string_view file, std::u32string_view characters);

/// The names and versions of FreeType and HarfBuzz.
std::vector<std::pair<std::string, std::string>> font_library_versions();

}  // namespace spritebake

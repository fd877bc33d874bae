// The metrics that a game needs to lay out text in a font. The glyphs' positions on the atlas pages are not included.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "image/image.hpp"

namespace spritebake {

struct GlyphMetrics {
  char32_t character = 0;
  /// The glyph's bitmap rectangle, relative to the pen position at the top of the line. It is empty for a space.
  Rect box;
  int advance = 0;
};

struct KerningPair {
  char32_t first = 0;
  char32_t second = 0;
  int amount = 0;

  auto operator<=>(const KerningPair&) const = default;
};

/// A font's metrics at one scale, in pixels.
struct FontMetrics {
  /// The height of the em.
  int size = 0;
  int line_height = 0;
  /// The distance from the top of a line to its baseline.
  int base = 0;
  /// How far a distance field reaches on each side of an edge, or 0 for a font that has none.
  int spread = 0;
  /// How much of each glyph's box is a margin around its shape: top, right, bottom and left, as BMFont orders them.
  std::array<int, 4> padding{};
  /// `glyphs` and `kerning` are both sorted by character.
  std::vector<GlyphMetrics> glyphs;
  std::vector<KerningPair> kerning;
};

struct Font {
  std::string name;
  /// The metrics at each of the atlas's scales. All of them have the same characters.
  std::vector<FontMetrics> scales;
};

/// The name that a glyph has in a lock and in messages, such as "title:U+0041".
std::string glyph_name(std::string_view font, char32_t character);

std::string encode_metrics(const FontMetrics& metrics);
FontMetrics decode_metrics(std::string_view bytes);

/// Multiplies every amount by `to` / `from`, and leaves out the pairs whose amount rounds to 0.
std::vector<KerningPair> scaled_kerning(std::span<const KerningPair> pairs, double to, double from);

}  // namespace spritebake

// Reads AngelCode's BMFont files, in their text form and their XML form.
#pragma once

#include <map>

#include "fonts/metrics.hpp"

namespace spritebake {

struct BitmapFont {
  struct Source {
    int page = 0;
    Point at;
  };

  FontMetrics metrics;
  /// The page and the position of each glyph, in the order of `metrics.glyphs`.
  std::vector<Source> sources;
  /// Each page's path relative to the font's folder, by page number. Every glyph that has pixels is on one of these.
  std::map<int, std::string> pages;
};

/// Throws an Error about `file` at the first mistake.
BitmapFont read_bitmap_font(std::string_view bytes, const std::string& file);

}  // namespace spritebake

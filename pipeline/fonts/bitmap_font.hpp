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
  /// Where each glyph of the metrics lies.
  std::vector<Source> sources;
  /// Each page's path from the font's folder, by its number. Every glyph that has pixels names one of them.
  std::map<int, std::string> pages;
};

/// Throws an Error about `file` at the first mistake.
BitmapFont read_bitmap_font(std::string_view bytes, const std::string& file);

}  // namespace spritebake

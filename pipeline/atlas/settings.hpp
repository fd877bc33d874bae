// The "atlas" object of a rule.
#pragma once

#include <string>
#include <vector>

#include "atlas/sprite.hpp"
#include "base/json.hpp"
#include "codecs/encoders.hpp"
#include "image/scale.hpp"

namespace spritebake {

struct AtlasSettings {
  int max_size = 2048;
  int padding = 1;
  bool trim = true;
  Compression compression = Compression::standard;
  bool rotate = false;
  int extrude = 0;
  bool bleed = false;
  bool premultiply = false;
  bool power_of_two = false;
  int multiple_of = 1;
  /// 0 for any number.
  int max_pages = 0;
  const PageEncoder* encoder = &png_encoder();
  /// Whether a PNG page of few colours gets a palette.
  bool indexed = true;
  std::vector<double> scales{1};
  ScaleFilter filter = ScaleFilter::nearest;

  /// The least side that a page may have and that holds `length`.
  int side_for(int length) const;
  /// The greatest side that a page may have.
  int largest_side() const;
};

/// Reports every mistake in the object, and keeps the default for a key that has one.
AtlasSettings read_atlas_settings(const Json& atlas, Diagnostics& diagnostics);

// What becomes of an atlas's lengths and paths at each of its scales.

/// Empty for the first scale, which lies in the atlas's own folder, and such as "0.5x" for the others.
std::string scale_folder(const AtlasSettings& settings, double scale);

/// To the nearest pixel, halves away from zero, so that a mirrored shift stays mirrored.
int scaled_length(int length, double scale);
/// Each side is at least 1.
Size scaled_size(Size size, double scale);
/// For a sprite that is stretched from one size to another. If the borders left a middle, they still do.
Borders scaled_borders(const Borders& borders, Size from, Size to);

}  // namespace spritebake

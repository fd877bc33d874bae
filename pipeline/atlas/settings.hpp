// The "atlas" object of a rule.
#pragma once

#include <vector>

#include "base/json.hpp"
#include "image/png_writer.hpp"
#include "image/scale.hpp"

namespace spritebake {

enum class ImageFormat : uint8_t { png, webp };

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
  ImageFormat image = ImageFormat::png;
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

}  // namespace spritebake

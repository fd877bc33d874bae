// The "atlas" object of a rule.
#pragma once

#include "base/json.hpp"
#include "image/png_writer.hpp"

namespace spritebake {

struct AtlasSettings {
  int max_size = 2048;
  int padding = 1;
  bool trim = true;
  Compression compression = Compression::standard;
};

/// Reports every mistake in the object, and keeps the default for a key that has one.
AtlasSettings read_atlas_settings(const Json& atlas, Diagnostics& diagnostics);

}  // namespace spritebake

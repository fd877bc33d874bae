// An atlas as plain rows, one for each sprite and each loose image. A row holds no recipe, so it can be stored.
#pragma once

#include <string>
#include <vector>

#include "atlas/sprite.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "fonts/metrics.hpp"

namespace spritebake {

/// Where a row's recipe comes from, and what the rule does to it.
struct RowSource {
  uint32_t unit = 0;
  /// The row's index among the unit's items. For a tileset, this is the index of its first cell.
  uint32_t item = 0;
  /// These three count from 1, and 0 means none. They select the variant, the entry of `settings` that gives the colour
  /// key, and the map that a tileset's image shows.
  uint32_t variant = 0;
  uint32_t color_key = 0;
  uint32_t map = 0;
  /// A tileset's columns and rows, and 0x0 for anything else.
  Size grid;

  bool operator==(const RowSource&) const = default;
  bool is_tileset() const { return grid.w > 0; }
};

struct Row {
  std::string name;
  RowSource source;
  /// The untrimmed and unscaled size, including any outline and shadow. For a tileset, this is the size of one cell.
  Size size;
  SharedSettings settings;
  /// Sprites can share a page only if they have the same section.
  std::string section;

  bool is_glyph() const { return settings && settings->is_glyph; }
};

/// The result of the adjust stage for all units.
/// It does not depend on pixel values, so repainting a file leaves it unchanged.
struct Assembly {
  /// `sprites` and `images` are sorted by name.
  /// `images` holds the loose images, and the files of the tilesets and of their maps.
  std::vector<Row> sprites;
  std::vector<Row> images;
  std::vector<Row> tilesets;
  Animations animations;
  Repeats repeats;
  /// The fonts' glyphs are rows in `sprites`.
  std::vector<Font> fonts;
  /// The kind's part of the manifest, for each scale.
  std::vector<std::string> sections;
  std::string remedy_for_blanks;
  /// Includes the diagnostics of the units.
  std::vector<Diagnostic> diagnostics;
  /// A digest of the sprites' names, sizes, settings and sections, and of the animations.
  Digest key;
};

/// The value for `Assembly::key`.
Digest key_of_rows(const Assembly& assembly);

std::string encode_assembly(const Assembly& assembly);
Assembly decode_assembly(std::string_view bytes);

}  // namespace spritebake

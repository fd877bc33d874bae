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
  /// Its index among the unit's items. A tileset starts there.
  uint32_t item = 0;
  /// Each of these counts from 1, and is 0 for none: the variant, the entry of `settings` that gives the colour key,
  /// and the map that a tileset's image shows.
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
  /// Untrimmed and unscaled, with its outline and its shadow. For a tileset it is that of one cell.
  Size size;
  SharedSettings settings;
  /// Only sprites of one section share a page.
  std::string section;

  bool is_glyph() const { return settings && settings->is_glyph; }
};

/// What the adjust stage makes of all the units. No pixel shows in it, so a repaint leaves it as it is.
struct Assembly {
  /// Each is sorted by name. The images are the loose ones, and the files of the tilesets and of their maps.
  std::vector<Row> sprites;
  std::vector<Row> images;
  std::vector<Row> tilesets;
  Animations animations;
  Repeats repeats;
  /// Their glyphs are among the sprites.
  std::vector<Font> fonts;
  /// The kind's part of the manifest, for each scale.
  std::vector<std::string> sections;
  std::string remedy_for_blanks;
  /// Of the units too.
  std::vector<Diagnostic> diagnostics;
  /// Of the sprites' names, sizes, settings and sections, and of the animations.
  Digest key;
};

/// The value for `Assembly::key`.
Digest key_of_rows(const Assembly& assembly);

std::string encode_assembly(const Assembly& assembly);
Assembly decode_assembly(std::string_view bytes);

}  // namespace spritebake

// The sprites and animations of a sheet. Its cells are numbered from 0, row by row.
#pragma once

#include <functional>

#include "kinds/sprites/art_file.hpp"
#include "sources/patterns.hpp"
#include "sources/sources.hpp"

namespace spritebake {

// The rule's `sheets`: which files to cut, by what grid, and what to call the cells.

/// The values of "by", in the order in which the parser lists them.
enum class CutBy : uint8_t { grid, slices, layers, islands };

struct SheetPlan {
  Patterns match;
  const Json* entry = nullptr;
  CutBy by = CutBy::grid;
  SheetGrid grid;
  bool keep_empty = false;
  /// Each is null if the entry lacks that key. Their valid values depend on the sheet, so they are parsed for each
  /// sheet.
  const Json* names = nullptr;
  const Json* animations = nullptr;
  bool is_tileset = false;
};

/// Reports each mistake, and leaves that entry out.
std::vector<SheetPlan> read_sheet_plans(const Json& rule, Diagnostics& diagnostics);

/// Throws an Error if the grid does not fit the sheet, and warns of art that lies outside the grid's cells.
void check_sheet(const ArtFile& file, const Sheet& sheet, Diagnostics& diagnostics);

/// Gives the settings of the sprite that a cell becomes, or null if it has none.
using SettingsOfCell = std::function<std::shared_ptr<const SpriteSettings>(size_t cell)>;

/// The sprites and animations of a sheet with one frame.
FileArt sheet_art(const ArtFile& file, Sheet sheet, int frame_ms, Diagnostics& diagnostics,
                  const SettingsOfCell& settings_of = {});
/// For a sheet with several frames, returns the number and the name of each cell that gives sprites.
std::vector<std::pair<size_t, std::string>> named_cells(const ArtFile& file, Sheet sheet);

}  // namespace spritebake

// A ClanGen sprites/ folder: everything in it that pelts are made from.
#pragma once

#include <optional>

#include "kinds/pelts/combos.hpp"
#include "kinds/pelts/palettes.hpp"
#include "kinds/pelts/recipe_book.hpp"
#include "kinds/pelts/sheets.hpp"

namespace spritebake::pelts {

/// It points into the files that `Sources` keeps, and can be read from any thread.
struct GameFolder {
  Sheets sheets;
  Combos combos;
  Palettes palettes;
  RecipeBook recipes;
};

/// Reads the folder that the rule's value `source` names, and reports every file that is unreadable.
/// The result is empty if nothing can be drawn without one of them.
std::optional<GameFolder> read_game_folder(const Json& source, Blending blending, Sources& sources);

}  // namespace spritebake::pelts

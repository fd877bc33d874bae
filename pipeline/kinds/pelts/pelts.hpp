// The kind `pelts`: the coats of a ClanGen sprites/ folder, equal to the game's pixel for pixel. See docs/pelts.md.
//
// game_folder reads the files, matrix picks the sprites, and pelt_builder turns each into a recipe.
#pragma once

#include "engine/kind.hpp"

namespace spritebake {

const Kind& pelts_kind();

}  // namespace spritebake

// The kind `pelts`: the coats of a ClanGen sprites/ folder, equal to the game's pixel for pixel. See docs/pelts.md.
//
// game_folder reads the files, matrix or cat_list picks the sprites, and portraits turns each into a recipe: its pelt
// by pelt_builder, and the rest of a whole cat (docs/cats.md) by living_cat.
#pragma once

#include "engine/kind.hpp"

namespace spritebake {

const Kind& pelts_kind();

}  // namespace spritebake

// A player's clan_cats.json, as any version of the game wrote it. The rules for old saves are the game's own, from its
// load_cat_factory.py and Pelt.check_and_convert.
#pragma once

#include <span>
#include <vector>

#include "kinds/pelts/game_folder.hpp"

namespace spritebake::pelts {

/// Whether a list of cats is a save, and not in our own form.
bool is_clan_save(std::span<const Json> entries);

/// The save's cats in our own form, with each value at its place in the save. A cat with a mistake is reported and left
/// out. `source` is the sprites folder, beside which the game keeps its table of retired names.
std::vector<Json> translate_save(std::span<const Json> entries, const GameFolder& folder, const SourcePath& source,
                                 Sources& sources);

}  // namespace spritebake::pelts

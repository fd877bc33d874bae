// The recipe linter: what a modder should know of a whole folder, whichever part of it the rule draws.
#pragma once

#include "kinds/pelts/game_folder.hpp"

namespace spritebake::pelts {

/// Adds diagnostics of Severity::lint. Call it after drawing, so that it can leave out what has been reported.
void lint_folder(const GameFolder& folder, Diagnostics& diagnostics);

}  // namespace spritebake::pelts

// Finds the pelts that cannot be drawn from a colour and a pose alone, such as torties.
#pragma once

#include <span>
#include <vector>

#include "kinds/pelts/game_folder.hpp"

namespace spritebake::pelts {

/// For each of `pelts`, a field other than "colour" that it reads in some palette and pose, or null if it reads none.
/// Nested recipes count; layers that are never drawn do not. It reads no image and reports no mistake.
std::vector<const Name*> needed_fields(std::span<const PeltRecipe* const> pelts, const GameFolder& folder);

}  // namespace spritebake::pelts

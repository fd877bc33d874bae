#pragma once

#include <string>
#include <vector>

#include "base/json.hpp"
#include "image/image.hpp"

namespace spritebake::hats {

struct Team {
  std::string name;
  Rgba color;
};

/// Those of a rule's "teams" in its order, or the game's if it is null. Never empty: mistakes are reported, and the
/// game's stand in if no team is left.
std::vector<Team> read_teams(const Json* value, Diagnostics& diagnostics);

}  // namespace spritebake::hats

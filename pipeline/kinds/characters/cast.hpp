// Matches the folders in the rule's source with the bodies, items and NPCs that the rule names.
#pragma once

#include <vector>

#include "kinds/characters/body_files.hpp"

namespace spritebake::characters {

/// Each list is sorted by name.
struct Cast {
  std::vector<BodyFiles> bodies;
  std::vector<NpcFiles> npcs;
};

/// `source` is the rule's value. What the rule names and has no frames is left out: with a warning if it has a prompt
/// from which to generate it, and otherwise with an error.
Cast read_cast(const Json& source, const Wardrobe& wardrobe, Sources& sources);

}  // namespace spritebake::characters

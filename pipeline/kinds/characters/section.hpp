// The manifest's `characters` section: all that a game needs to compose a look from the sheets.
#pragma once

#include <string>

#include "kinds/characters/cast.hpp"
#include "kinds/characters/look.hpp"

namespace spritebake::characters {

/// JSON text that starts on a line of depth 1.
std::string manifest_section(const Wardrobe& wardrobe, const Cast& cast, const Colors& base_colors, const Looks& looks);

}  // namespace spritebake::characters

// The manifest's `characters` section: all that a game needs to compose a look from the sheets.
#pragma once

#include <span>
#include <string>

#include "kinds/characters/body_files.hpp"
#include "kinds/characters/wardrobe.hpp"

namespace spritebake::characters {

/// JSON text that starts on a line of depth 1.
std::string manifest_section(const Wardrobe& wardrobe, std::span<const BodyFiles> bodies);

}  // namespace spritebake::characters

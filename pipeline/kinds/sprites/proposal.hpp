// What `init` writes for the kind `sprites`.
#pragma once

#include "sources/kind.hpp"

namespace spritebake {

/// Writes the rule's "source", and returns a first sprite for an empty project.
Starter start_sprites(const std::string& source, JsonWriter& rule);

/// Writes the rule keys that the folder's files need: "fonts" for fonts, "sheets" for layered files with several
/// nine-slices, and "settings" for images with a magenta background.
void propose_sprite_keys(const ArtSurvey& art, JsonWriter& rule);

}  // namespace spritebake

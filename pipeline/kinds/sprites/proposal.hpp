// What `init` writes for the kind `sprites`.
#pragma once

#include "sources/kind.hpp"

namespace spritebake {

/// A first sprite, for an empty project.
Starter start_sprites(const std::string& source, JsonWriter& rule);

/// The keys that the files call for: for Aseprite files of nine-slices, and for magenta backgrounds.
void propose_sprite_keys(const ArtSurvey& art, JsonWriter& rule);

}  // namespace spritebake

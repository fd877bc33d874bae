// Random looks that stay as they are when the wardrobe grows.
#pragma once

#include "kinds/characters/look.hpp"

namespace spritebake::characters {

/// Member `number` of a crowd: any body and skin tone, and in each slot any item or none, in colours of the palette.
/// There is at least one body, skin tone and colour.
Look random_look(const Wardrobe& wardrobe, std::span<const BodyFiles> bodies, int seed, int number);

}  // namespace spritebake::characters

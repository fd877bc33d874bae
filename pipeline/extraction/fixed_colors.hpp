// Gives an item's leather, buttons and outline the same colours in every frame and direction.
//
// Each frame comes back in its own light and palette, so one colour of the artist's becomes a cloud of near ones.
// Colours that one frame shows side by side are different shades, however near they are, and stay apart.
#pragma once

#include <span>

#include "kinds/characters/item_frame.hpp"

namespace spritebake::characters {

/// Replaces each fixed colour by the commonest of its cloud.
void unify_fixed_colors(std::span<ItemFrame> frames);

}  // namespace spritebake::characters

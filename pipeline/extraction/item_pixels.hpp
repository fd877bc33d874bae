// Decides which pixels of one edited frame belong to the item, and as what.
#pragma once

#include "kinds/characters/edit.hpp"
#include "kinds/characters/stand_in.hpp"

namespace spritebake::characters {

enum class ItemPixel : uint8_t {
  none,
  /// Drawn in the stand-in colour; takes the wearer's colour.
  shade,
  /// Dark, and beside a shade.
  outline,
  /// Any other colour that the base does not explain: buttons, a leather crown.
  detail,
};

Grid<ItemPixel> find_item_pixels(const Edit& edit, const StandIn& stand_in, const Settings& settings);

}  // namespace spritebake::characters

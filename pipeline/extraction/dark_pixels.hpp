// Tells an item's darkest shade from its outline.
//
// Artists turn shadows towards blue and draw outlines bluer still, so the two are close, and a small palette often
// gives them one colour. Where a frame keeps them apart, the colour decides. Where it does not, the place decides too:
// an outline runs along the item's rim, and folds and the gaps between locks of hair lie inside it.
#pragma once

#include "extraction/edit.hpp"

namespace spritebake::extraction {

/// Makes each dark pixel whose colour could be either a shade or outline. `pixels` holds the shades and the outline
/// beside them, and no details yet. It also gains the inside of folds that are too wide to lie beside a shade.
void settle_dark_pixels(const Edit& edit, const StandIn& stand_in, const Settings& settings, Grid<ItemPixel>& pixels);

}  // namespace spritebake::extraction

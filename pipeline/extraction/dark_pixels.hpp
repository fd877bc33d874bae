// Tells an item's darkest shade from its outline.
//
// Artists shift the hue of shadows towards blue and draw outlines bluer still. So the two are close, and a small
// palette often gives them one colour. If a frame has separate colours for them, a pixel's colour decides. Otherwise
// its position counts too: an outline runs along the item's rim, while folds and the gaps between locks of hair lie
// inside the item.
#pragma once

#include "extraction/edit.hpp"

namespace spritebake::extraction {

/// Classifies each ambiguous dark pixel as shade or as outline. On entry, `pixels` holds the shades and the outline
/// beside them, and no details yet. The function also adds the inner pixels of wide folds, which touch no shade.
void settle_dark_pixels(const Edit& edit, const StandIn& stand_in, const Settings& settings, Grid<ItemPixel>& pixels);

}  // namespace spritebake::extraction

// Takes the flicker out of an item by comparing the frames of each direction.
//
// Frames that show the same picture but for the bob of the walk, as with a hat or hair, are noisy copies of it: these
// twins vote on each pixel. A frame in which the item bends with the body has no twins. It only gets back a band that
// its palette merged into the next, where most of the other frames have that band.
#pragma once

#include <span>
#include <vector>

#include "kinds/characters/item_frame.hpp"
#include "kinds/characters/sheet.hpp"

namespace spritebake::characters {

/// `poses` matches `frames`. Every fixed colour of the result is one of those in `frames`.
std::vector<ItemFrame> steadied(std::span<const ItemFrame> frames, std::span<const Pose> poses);

}  // namespace spritebake::characters

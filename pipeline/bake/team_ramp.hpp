// Team colours in the manner of Battle for Wesnoth: art is drawn in a range of key colours, which become shades of one.
#pragma once

#include <vector>

#include "image/recolor.hpp"

namespace spritebake {

struct TeamColor {
  Rgba color;
  Rgba shadow{0, 0, 0, 255};
  Rgba highlight = white_pixel;
};

/// The first key becomes the team's colour. Another lies between that and the shadow or the highlight, as far as its
/// mean channel lies from the first's towards 0 or 255. `keys` is not empty.
std::vector<ColorSwap> team_swaps(std::span<const Rgba> keys, const TeamColor& team);

}  // namespace spritebake

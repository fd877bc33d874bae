// Cuts the lightness of one material into four bands, so that it can be redrawn in any colour.
//
// Band 3 is the material's main shade and shows the chosen colour itself; 4 is the highlight, 2 and 1 are shadows.
// Pooled banding lines up the frames' histograms of lightness, adds them, and cuts in the valleys between the shades.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "extraction/lightness.hpp"
#include "extraction/settings.hpp"
#include "extraction/sheet.hpp"

namespace spritebake::extraction {

/// The lightness levels at which bands 2 to 4 begin, in rising order. Two equal cuts leave a band unused.
using Cuts = std::array<int, 3>;

/// Returns the colour's band, from 1 to 4.
int band_of(Rgba color, const Cuts& cuts);

/// Returns the cuts for each frame of a body. A body's frames share one palette, so pooled banding gives them all the
/// same cuts.
std::vector<Cuts> body_cuts(std::span<const Histogram> frames, Banding banding);

/// The lightness histograms of an item's frames on one body. `poses[i]` is the pose of `frames[i]`.
struct ItemLightness {
  std::vector<Histogram> frames;
  std::vector<Pose> poses;
};

/// Returns an item's cuts, indexed by body and then by frame. Each frame of an item has its own brightness and palette.
/// With pooled banding, a shade gets the same band on all bodies on which the item has the same shades.
std::vector<std::vector<Cuts>> item_cuts(std::span<const ItemLightness> bodies, Banding banding);

}  // namespace spritebake::extraction

// The body as it is sent for an item in its own colours: all in the stand-in colour, so that the rest is the item.
//
// The method and its measurements on the real service are those of Shilo's PixelDoll.
#pragma once

#include <array>
#include "extraction/grid.hpp"

namespace spritebake::extraction {

class Mannequin {
 public:
  /// The stand-in's strong channels are the key's, and it has at least one other.
  explicit Mannequin(Rgba stand_in);

  /// A luma t from 0 to 1 becomes 64 + 191t in the key's channels, and 96t^2 in the others.
  Image painted(const Image& body) const;
  /// Whether the colour is the mannequin's. This goes by ratio, since its outline comes back nearly black.
  bool shows(Rgba color) const;
  /// How far the key's channels exceed the others. The mannequin's light raises that on an item's rim.
  int tint_of(Rgba color) const;
  /// With the key's channels lowered by `levels`.
  Rgba with_less_tint(Rgba color, int levels) const;

 private:
  struct Levels {
    int weakest_key = 255;
    int strongest_key = 0;
    int strongest_other = 0;
  };

  Levels levels_of(Rgba color) const;

  std::array<bool, 3> is_key_ = {};
};

}  // namespace spritebake::extraction

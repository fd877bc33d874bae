// Gives every sprite a place on a page.
//
// A layout depends on the sprites' sizes, their names, their animations and which of them are equal. It never depends
// on the value of a digest or on an earlier bake, so a repaint moves nothing.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "atlas/pin_file.hpp"
#include "atlas/settings.hpp"
#include "image/patch.hpp"

namespace spritebake {

struct Place {
  /// -1 for a blank sprite, which takes no room.
  int page = -1;
  Point at;
  /// Whether the sprite is stored rotated by 90 degrees, in the direction that the atlas's settings give.
  bool rotated = false;

  auto operator<=>(const Place&) const = default;
  /// The rectangle that a sprite covers on the page, given its unrotated size.
  Rect covered(Size size) const { return rect_of(rotated ? turned(size) : size, at); }
};

struct Layout {
  struct Page {
    /// The number in the page's file name. With pins, a page keeps its number when an earlier page becomes empty.
    int number = 0;
    Size size;
  };

  std::vector<Page> pages;
  /// One for each sprite.
  std::vector<Place> places;
  /// The indices of the sprites that must be drawn. Where several share a place, only the first is listed.
  std::vector<size_t> distinct;

  uint64_t page_area() const;
};

/// Places the sprites on pages. They must be sorted by name, and each must pass `AtlasSettings::can_store`.
/// A sprite that has a pin stays at its pinned place if it still can.
Layout lay_out(std::span<const Sprite> sprites, const AtlasSettings& settings, const Pins& pins,
               const Animations& animations = {});

/// A digest of the inputs of `lay_out` that depend on the sprites' pixels: their stored sizes, whether they may be
/// rotated, which of them are equal, their shapes if they nest, and the rank of each one's claim to its pin. It does
/// not cover the names, the sections, the animations or the pins themselves.
Digest shape_key(std::span<const Sprite> sprites, const Pins& pins);
}  // namespace spritebake

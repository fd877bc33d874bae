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
  /// Stored with a quarter turn, in the atlas's direction.
  bool rotated = false;

  auto operator<=>(const Place&) const = default;
  /// What a sprite of this upright size covers of the page.
  Rect covered(Size size) const { return rect_of(rotated ? turned(size) : size, at); }
};

struct Layout {
  struct Page {
    /// For its file name. With pins a page keeps its number when one before it becomes empty.
    int number = 0;
    Size size;
  };

  std::vector<Page> pages;
  /// One for each sprite.
  std::vector<Place> places;
  /// The sprites that are drawn: of those that share a place, the first.
  std::vector<size_t> distinct;

  uint64_t page_area() const;
};

/// The sprites are sorted by name, and each can be stored. Those that `pins` names stay where they are if they still
/// can.
Layout lay_out(std::span<const Sprite> sprites, const AtlasSettings& settings, const Pins& pins,
               const Animations& animations = {});

/// A digest of what `lay_out` takes from the sprites' pixels: their stored sizes, whether they may turn, which of them
/// are equal, their shapes if they nest, and each one's right to its pin. The names, sections, animations and the pins
/// themselves are left out.
Digest shape_key(std::span<const Sprite> sprites, const Pins& pins);
}  // namespace spritebake

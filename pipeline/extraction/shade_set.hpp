// The shades that an item has on one body, and how they compare with those on other bodies.
//
// Each body's edits have a palette of their own, so their lightness cannot be pooled: the gaps between two palettes'
// colours would pass for valleys. The areas of the shades can, and it is the areas that decide the bands.
#pragma once

#include "kinds/characters/lightness.hpp"

namespace spritebake::characters {

class ShadeSet {
 public:
  explicit ShadeSet(std::span<const Histogram> frames);

  /// What `line_up` gives.
  const std::vector<int>& shifts() const { return shifts_; }
  const std::vector<int>& valleys() const { return valleys_; }
  /// The frames pooled, with each shade grown by its area in those others of `sets` that have the same shades.
  Histogram with_areas_of(std::span<const ShadeSet> sets) const;

 private:
  /// The level at which a shade begins. The number of shades gives the end of the last.
  int start_of(size_t shade) const;
  int64_t area_of(size_t shade) const;
  bool has_shades_of(const ShadeSet& other) const;

  std::vector<int> shifts_;
  Histogram pooled_;
  std::vector<int> valleys_;
};

}  // namespace spritebake::characters

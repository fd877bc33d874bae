// Collision tests for nested packing, in which sprites' bounding boxes may overlap.
//
// A sprite occupies two sets of pixels. Its ink is its visible pixels and the padding around them. Its cover is the
// pixels under its mesh. No sprite's ink may overlap another's cover, but two inks may overlap, and so may two covers.
#pragma once

#include <array>
#include <optional>

#include "shapes/mask.hpp"

namespace spritebake {

/// A sprite's ink and cover, as runs of pixels.
struct Footprint {
  struct Run {
    int16_t y;
    int16_t first;
    int16_t end;
    bool is_ink;
  };

  Footprint() = default;
  /// `ink` reaches `margin` pixels further than `cover` on each side.
  Footprint(const Mask& ink, const Mask& cover, int margin);

  /// The runs' coordinates are relative to a point `margin` pixels above and to the left of the sprite's corner.
  std::vector<Run> runs;
  int margin = 0;
  /// The mean of the ink's area and the cover's area. It estimates how much of a page the sprite takes.
  uint64_t area = 0;
};

/// A box's footprints, unrotated and rotated. The second is empty unless the box may be rotated.
using Footprints = std::array<Footprint, 2>;

/// The occupied pixels of one page. All footprints on the page must have the same margin.
class NestedPage {
 public:
  NestedPage(Size room, int margin);

  bool is_free(const Footprint& sprite, Point at) const;

  /// Returns the first position in `corners`, in reading order, where the sprite collides with nothing.
  /// Only positions whose x and y are multiples of `step` are tried.
  std::optional<Point> first_free(const Footprint& sprite, const Rect& corners, int step) const;

  void add(const Footprint& sprite, Point at);

  /// `undo` takes back every sprite that was added since `keep` was last called.
  void keep() { journal_.clear(); }
  void undo();

 private:
  /// Returns the mask that a run must not overlap.
  const Mask& against(const Footprint::Run& run) const { return run.is_ink ? cover_ : ink_; }

  Mask ink_;
  Mask cover_;
  /// The undo log: each mask word that was changed, with its earlier value.
  std::vector<std::pair<uint64_t*, uint64_t>> journal_;
};

}  // namespace spritebake

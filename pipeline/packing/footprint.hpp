// Where sprites may lie on a page when their boxes may overlap.
//
// A sprite takes two sets of pixels. Its ink is what is visible, with the padding around that. Its cover is what its
// mesh lies on. No sprite's ink may meet another's cover, but two inks may meet, and so may two covers.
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

  /// They count from a corner that lies `margin` above and to the left of the sprite's.
  std::vector<Run> runs;
  int margin = 0;
  /// Half of the pixels of both sets: about what the sprite takes of a page.
  uint64_t area = 0;
};

/// As a box is given, and turned. The second is empty unless the box may turn.
using Footprints = std::array<Footprint, 2>;

/// The taken pixels of one page. All its footprints have one margin.
class NestedPage {
 public:
  NestedPage(Size room, int margin);

  bool is_free(const Footprint& sprite, Point at) const;

  /// The first free corner in reading order, among those in `corners` whose x and y are multiples of `step`.
  std::optional<Point> first_free(const Footprint& sprite, const Rect& corners, int step) const;

  void add(const Footprint& sprite, Point at);

  /// `undo` takes back every sprite that was added since `keep` was last called.
  void keep() { journal_.clear(); }
  void undo();

 private:
  /// What a run must not meet.
  const Mask& against(const Footprint::Run& run) const { return run.is_ink ? cover_ : ink_; }

  Mask ink_;
  Mask cover_;
  /// Each word that was changed, with its earlier value.
  std::vector<std::pair<uint64_t*, uint64_t>> journal_;
};

}  // namespace spritebake

// One frame of an item edit, laid over the base frame from which it was made.
//
// A generator redraws the whole frame: the body comes back shifted, brighter or darker, noisy, and often in a small
// palette. So no fixed tolerance can say what changed. It is measured on the parts of the body far from the item.
#pragma once

#include <vector>

#include "extraction/grid.hpp"
#include "extraction/settings.hpp"

namespace spritebake::extraction {

class Edit {
 public:
  /// The two images have the same size. For an item in its own colours, `base` is the mannequin.
  Edit(const Image& raw, const Image& base, const Settings& settings);

  /// The raw frame, moved back onto the base. Every point below is one of this image.
  const Image& image() const { return image_; }
  const Points& visible() const { return visible_; }
  /// How far the raw frame lay from the base.
  Point shift() const { return shift_; }
  /// The pixels over the body that are far from the item.
  const Points& untouched() const { return untouched_; }
  /// How much of the base's silhouette has nothing over it, even now.
  int uncovered_percent() const;
  Rgba color(Point p) const { return pixel_at(image_, p); }
  /// The base's colour in this frame's light; clear off the body.
  Rgba expected(Point p) const { return pixel_at(expected_, p); }
  const Image& expected_image() const { return expected_; }

  /// Whether this visible pixel differs from the base's by more than the redrawing explains.
  bool is_changed(Point p) const { return !explains(p, color(p), 0); }
  /// Whether it differs by more than a patch of other light would explain, too.
  bool is_repainted(Point p) const { return !explains(p, color(p), relighting_percent); }
  /// Whether it differs that much from the base's neighbouring pixels as well, so that it is no line of the body that
  /// has moved.
  bool is_foreign(Point p) const;
  /// Whether the body has this colour in the parts that the item leaves alone.
  bool is_body_color(Rgba color) const;
  /// Whether the frame was reduced to a small palette.
  bool has_palette() const { return has_palette_; }

 private:
  /// Of a pixel's luma. Generators shade the cloth around an item afresh, and the lighter it is the more that shows.
  static constexpr int relighting_percent = 25;

  bool explains(Point base_pixel, Rgba color, int relighting) const;
  void match_light();
  void measure_rounding();
  void measure_tolerance();

  Point shift_;
  Image image_;
  Points visible_;
  Points untouched_;
  Image expected_;
  /// How far each expected colour is from the nearest that the frame's palette offers.
  Grid<int16_t> rounding_;
  bool has_palette_ = false;
  int tolerance_ = 0;
  std::vector<Rgba> body_colors_;
};

// Decides which pixels of one edited frame belong to the item, and as what.

enum class ItemPixel : uint8_t {
  none,
  /// Drawn in the stand-in colour; takes the wearer's colour.
  shade,
  /// Dark, and beside a shade.
  outline,
  /// Any other colour that the base does not explain: buttons, a leather crown.
  detail,
};

Grid<ItemPixel> find_item_pixels(const Edit& edit, const StandIn& stand_in, const Settings& settings);

}  // namespace spritebake::extraction

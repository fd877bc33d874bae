// What the base split and the item extraction can be told.
#pragma once

#include <cstdint>

#include "extraction/measures.hpp"
#include "image/image.hpp"

namespace spritebake::extraction {

enum class Banding : int32_t {
  /// One set of cuts for all frames, between the shades that the art really has.
  pooled,
  /// Fixed ratios of each frame's own median. It flickers when the median hops between two shades.
  frame_median,
};

enum class ItemColors : int32_t {
  /// The item is drawn in the stand-in colour, and takes the wearer's.
  stand_in,
  /// The item is drawn in its real colours, on a mannequin in the stand-in colour.
  own,
};

/// Hashed as plain bytes into every job's key, so it holds only 32-bit values.
struct Settings {
  /// The colour in which items, or else their mannequins, are drawn. Only its hue matters.
  Rgba stand_in{0, 255, 0, 255};
  Banding banding = Banding::pooled;
  ItemColors colors = ItemColors::stand_in;

  /// Degrees around the stand-in's hue. Artists turn highlights towards yellow and shadows towards blue.
  int sure_hue_range = 58;
  /// Percent.
  int sure_saturation = 30;
  /// Of 255, in the brightest channel. Below it a hue is mostly noise.
  int least_value = 30;
  /// The looser test, for pixels that touch sure ones.
  int near_hue_range = 76;
  int near_saturation = 18;

  /// A pixel beside an item is outline if its luma is below this.
  int outline_luma = 48;
  /// A group of stand-in pixels smaller than this is a speck, unless it is within `speck_reach` pixels of a larger one.
  int least_group = 3;
  int speck_reach = 2;
  /// How far from the stand-in colour a button or a band may lie on the body, in pixels.
  int detail_reach = 3;
  /// How far an edit may come back shifted, in pixels along each axis.
  int most_shift = 2;
  /// Rows that a top keeps below the top row of the shorts.
  int rows_below_waist = 2;
};

// The test for the colour in which items are drawn.

class StandIn {
 public:
  /// `drift` is how many degrees this frame's hues are turned from those of the item's other frames.
  explicit StandIn(const Settings& settings, int drift = 0)
      : settings_(settings), hue_(hue(settings.stand_in) + drift) {}

  /// Degrees from the stand-in's hue to this colour's.
  int turn_to(Rgba color) const { return hue_turn(hue_, hue(color)); }
  bool is_sure(Rgba color) const { return matches(color, settings_.sure_hue_range, settings_.sure_saturation); }
  /// True for every sure colour, and for the shadows and highlights that stray from them.
  bool is_near(Rgba color) const {
    return is_brown(color) ? is_sure(color) : matches(color, settings_.near_hue_range, settings_.near_saturation);
  }

 private:
  /// Leather and shaded skin. A shade that strays this far towards yellow is a highlight, and so is lighter.
  static bool is_brown(Rgba color) {
    constexpr int yellow = 60;
    constexpr int lightest_brown = 140;
    return luma(color) <= lightest_brown && hue(color) >= 0 && hue(color) < yellow;
  }

  bool matches(Rgba color, int hue_range, int least_saturation) const {
    return color.a != 0 && value_of(color) >= settings_.least_value && saturation(color) >= least_saturation &&
           std::abs(turn_to(color)) <= hue_range;
  }

  Settings settings_;
  int hue_;
};

}  // namespace spritebake::extraction

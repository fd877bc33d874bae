// What the base split and the item extraction can be told.
#pragma once

#include <cstdint>

#include "image/image.hpp"

namespace spritebake::characters {

enum class Banding : int32_t {
  /// One set of cuts for all frames, between the shades that the art really has.
  pooled,
  /// Fixed ratios of each frame's own median. It flickers when the median hops between two shades.
  frame_median,
};

/// Hashed as plain bytes into every job's key, so it holds only 32-bit values.
struct Settings {
  /// The colour in which items are drawn. Only its hue matters.
  Rgba stand_in{0, 255, 0, 255};
  Banding banding = Banding::pooled;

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

}  // namespace spritebake::characters

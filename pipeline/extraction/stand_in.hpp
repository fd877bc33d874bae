// The test for the colour in which items are drawn.
#pragma once

#include "kinds/characters/measures.hpp"
#include "kinds/characters/settings.hpp"

namespace spritebake::characters {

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

}  // namespace spritebake::characters

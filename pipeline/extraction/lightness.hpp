// Histograms of lightness on a logarithmic scale, on which a frame that came back brighter is only shifted.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "image/image.hpp"

namespace spritebake::extraction {

/// Each level is 1% lighter than the one before, from luma 8 to white.
constexpr int lightness_levels = 349;

int lightness_level(Rgba color);

/// Pixels at each of the `lightness_levels` levels.
class Histogram {
 public:
  Histogram() : counts_(lightness_levels) {}

  /// 0 off the scale.
  int64_t at(int level) const {
    return level >= 0 && level < lightness_levels ? counts_[static_cast<size_t>(level)] : 0;
  }
  /// A level off the scale counts at its nearer end.
  void add(int level, int64_t count);

  int64_t below(int level) const;
  int64_t total() const { return below(lightness_levels); }
  /// The level of the pixel that `percent` of the others lie below.
  int percentile(int percent) const;
  std::vector<int> used_levels() const;
  /// Smoothed with a bell curve whose deviation is about `levels`, and scaled up by some factor.
  Histogram blurred(int levels) const;

 private:
  std::vector<int64_t> counts_;
};

/// For each frame, the levels to add to it so that its shades fall on those of the others.
std::vector<int> line_up(std::span<const Histogram> frames);

/// The sum of the frames, each moved up by its shift.
Histogram pool(std::span<const Histogram> frames, std::span<const int> shifts);

/// The levels, in rising order, at which one shade ends and the next begins. Smooth shading has none.
std::vector<int> valleys_of(const Histogram& histogram);

}  // namespace spritebake::extraction

#include "kinds/characters/shade_set.hpp"

#include <algorithm>
#include <cstdlib>

namespace spritebake::characters {
namespace {

/// If the shares below a valley differ by more percentage points than this, two palettes have merged different shades.
constexpr int most_share_difference = 15;

int64_t percent_below(const Histogram& histogram, int level) {
  return 100 * histogram.below(level) / std::max<int64_t>(histogram.total(), 1);
}

}  // namespace

ShadeSet::ShadeSet(std::span<const Histogram> frames)
    : shifts_(line_up(frames)), pooled_(pool(frames, shifts_)), valleys_(valleys_of(pooled_)) {}

Histogram ShadeSet::with_areas_of(std::span<const ShadeSet> sets) const {
  Histogram grown = pooled_;
  for (const ShadeSet& other : sets) {
    if (&other == this || !has_shades_of(other)) continue;
    for (size_t shade = 0; shade <= valleys_.size(); ++shade) {
      int peak = start_of(shade);
      for (int level = peak; level < start_of(shade + 1); ++level) {
        if (pooled_.at(level) > pooled_.at(peak)) peak = level;
      }
      grown.add(peak, other.area_of(shade));
    }
  }
  return grown;
}

int ShadeSet::start_of(size_t shade) const {
  if (shade == 0) return 0;
  return shade <= valleys_.size() ? valleys_[shade - 1] : lightness_levels;
}

int64_t ShadeSet::area_of(size_t shade) const {
  return pooled_.below(start_of(shade + 1)) - pooled_.below(start_of(shade));
}

bool ShadeSet::has_shades_of(const ShadeSet& other) const {
  return !valleys_.empty() && std::ranges::equal(valleys_, other.valleys_, [&](int own, int theirs) {
    return std::abs(percent_below(pooled_, own) - percent_below(other.pooled_, theirs)) <= most_share_difference;
  });
}

}  // namespace spritebake::characters

#include "extraction/banding.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <map>
#include <optional>

#include "extraction/measures.hpp"
#include "extraction/shade_tracking.hpp"

namespace spritebake::extraction {
namespace {

// The shades that an item has on one body, and how they compare with those on other bodies.
//
// The edits of each body have their own palette, so lightness histograms cannot be added across bodies: the gaps
// between two palettes' colours would look like valleys between shades. The areas of the shades can be added, and the
// areas decide the bands.

class ShadeSet {
 public:
  explicit ShadeSet(const ItemLightness& body);

  /// Converts cuts in the pooled histogram to the lightness levels of each frame.
  std::vector<Cuts> in_frames(const Cuts& cuts, const ItemLightness& body) const;
  const std::vector<int>& valleys() const { return valleys_; }
  /// Returns the pooled histogram of this body's frames. Each shade also gains its area on every other body in `sets`
  /// that has the same shades.
  Histogram with_areas_of(std::span<const ShadeSet> sets) const;

 private:
  /// Returns the lightness level at which a shade begins. Passing the number of shades gives the end of the last one.
  int start_of(size_t shade) const;
  int64_t area_of(size_t shade) const;
  bool has_shades_of(const ShadeSet& other) const;

  std::optional<TrackedShades> tracked_;
  /// The lightness offset of each frame, from `line_up`. It is set only if the shades could not be tracked.
  std::vector<int> shifts_;
  Histogram pooled_;
  std::vector<int> valleys_;
};

/// Two bodies are compared by the share of their pixels below each valley. If the shares differ by more percentage
/// points than this, the two palettes have merged different shades.
constexpr int most_share_difference = 15;

int64_t percent_below(const Histogram& histogram, int level) {
  return 100 * histogram.below(level) / std::max<int64_t>(histogram.total(), 1);
}

ShadeSet::ShadeSet(const ItemLightness& body) : tracked_(track_shades(body.frames, body.poses)) {
  if (tracked_) {
    for (const Peak& shade : tracked_->shades) pooled_.add(shade.level, shade.area);
  } else {
    shifts_ = line_up(body.frames);
    pooled_ = pool(body.frames, shifts_);
  }
  valleys_ = valleys_of(pooled_);
}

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

/// A cut that lies below every lightness level, however a frame is shifted.
constexpr int unused_cut = -lightness_levels;
/// The default cuts: 0.62, 0.88 and 1.15 times the median lightness, as offsets in levels.
constexpr Cuts plain_cuts{-48, -13, 14};
/// The largest percentage of a material's pixels in the highlight band. With more, a red shirt looks salmon.
constexpr int most_highlight = 40;
/// The highlight band may hold this larger percentage if two light shades share it, so that each of three darker shades
/// gets its own band.
constexpr int most_shared_highlight = 46;
/// The largest percentage of the pixels that band 3 may hold when several shades join in it. With more, the item looks
/// flat.
constexpr int most_joined = 70;
/// A lighter shade replaces the median's shade as the main one if its area is over this percentage of that shade's
/// area.
constexpr int larger_shade = 115;
/// Band 2 keeps at least this percentage of the shadow pixels. Otherwise the shading would jump from the main shade
/// straight to the darkest.
constexpr int least_soft_shadow = 20;
/// Colours fewer levels apart than this are one shade with noise, and no cut may part them.
constexpr int least_gap = 5;
/// The cost of moving a frame's cut by one level. The move must bring the share of pixels below the cut this many
/// thousandths nearer to the target.
constexpr int share_per_level = 5;

Cuts cuts_around(int level) {
  Cuts cuts = plain_cuts;
  for (int& cut : cuts) cut += level;
  return cuts;
}

std::vector<Cuts> cuts_around_medians(std::span<const Histogram> frames) {
  std::vector<Cuts> cuts(frames.size());
  std::ranges::transform(frames, cuts.begin(),
                         [](const Histogram& frame) { return cuts_around(frame.percentile(50)); });
  return cuts;
}

/// Returns the level at which band 2 begins: the valley that splits the shadow pixels most evenly between bands 1 and
/// 2. If there is only one shadow shade, all of it goes in band 2.
int shadow_cut(const Histogram& pooled, std::span<const int> valleys) {
  const auto deep = [&](int cut) { return pooled.below(cut); };
  const int64_t shadows = deep(valleys.back());
  int best = unused_cut;
  for (const int valley : valleys) {
    const bool leaves_enough = 100 * (shadows - deep(valley)) >= least_soft_shadow * shadows;
    const bool is_more_even = std::abs(2 * deep(valley) - shadows) < std::abs(2 * deep(best) - shadows);
    if (leaves_enough && is_more_even) best = valley;
  }
  return best;
}

/// Returns cuts that put the shade at `main_level` in band 3. If there is no valley below or above that shade,
/// `plain_cuts` applies on that side.
Cuts cuts_in_valleys(const Histogram& pooled, std::span<const int> valleys, int main_level) {
  const auto above = std::ranges::upper_bound(valleys, main_level);
  const std::span<const int> darker(valleys.begin(), above);
  const Cuts plain = cuts_around(main_level);
  const int highlight = above != valleys.end() ? *above : plain.back();
  if (darker.empty()) return {plain[0], plain[1], highlight};
  return {shadow_cut(pooled, darker), darker.back(), highlight};
}

/// Cuts that keep the highlight band small, even if the median then falls in a shadow.
Cuts cuts_with_small_highlight(const Histogram& pooled, std::span<const int> valleys) {
  return cuts_in_valleys(pooled, valleys, pooled.percentile(100 - most_highlight));
}

/// Hair and metal have several light shades. While the highlight band holds more than `most_percent` of the pixels,
/// this moves its darkest shade into band 3.
Cuts with_wider_main_band(Cuts cuts, const Histogram& pooled, std::span<const int> valleys, int most_percent) {
  for (const int valley : valleys) {
    const bool is_crowded = 100 * (pooled.total() - pooled.below(cuts[2])) > most_percent * pooled.total();
    if (is_crowded && valley > cuts[2]) cuts[2] = valley;
  }
  return cuts;
}

/// Chooses an item's cuts. The main shade is the one that holds the median, unless that would put a larger shade in the
/// highlight band and leave a band unused.
Cuts pooled_item_cuts(const Histogram& pooled, std::span<const int> valleys) {
  const Cuts by_median = cuts_in_valleys(pooled, valleys, pooled.percentile(50));
  const Cuts lighter = cuts_with_small_highlight(pooled, valleys);
  const auto main_area = [&](const Cuts& cuts) { return pooled.below(cuts[2]) - pooled.below(cuts[1]); };
  const bool has_spare_shade = valleys.size() > by_median.size() && by_median[1] > valleys.front();
  if (!has_spare_shade && 100 * main_area(lighter) > larger_shade * main_area(by_median)) return lighter;
  const Cuts wider =
      with_wider_main_band(by_median, pooled, valleys, has_spare_shade ? most_shared_highlight : most_highlight);
  return wider != by_median && 100 * main_area(wider) > most_joined * pooled.total() ? lighter : wider;
}

/// Returns the share of the frame's pixels that lie below `cut`, in thousandths.
int share_below(const Histogram& frame, int cut) {
  return static_cast<int>(1000 * frame.below(cut) / std::max<int64_t>(frame.total(), 1));
}

/// Returns a cut in a gap between the frame's colours. It balances two aims: to stay near `cut`, and to have `share`
/// thousandths of the pixels below it.
int cut_in_gap(const Histogram& frame, int cut, int share) {
  std::vector<int> levels = frame.used_levels();
  levels.insert(levels.begin(), 3 * unused_cut);
  levels.push_back(3 * lightness_levels);

  int best = cut;
  int best_cost = std::numeric_limits<int>::max();
  for (size_t i = 1; i < levels.size(); ++i) {
    const int candidate = std::clamp(cut, levels[i - 1] + 1, levels[i]);
    if (levels[i] - levels[i - 1] < least_gap && candidate != cut) continue;
    const int cost = std::abs(share_below(frame, candidate) - share) + share_per_level * std::abs(candidate - cut);
    if (cost < best_cost) {
      best = candidate;
      best_cost = cost;
    }
  }
  return best;
}

/// A small palette maps one shade to different colours in different frames. Frames that face the same way show about
/// the same amount of each shade. So each frame's cuts are moved towards the median shares of its direction.
std::vector<Cuts> match_shares(std::span<const Histogram> frames, std::span<const Pose> poses,
                               const std::vector<Cuts>& cuts) {
  std::vector<Cuts> matched = cuts;
  std::map<Direction, std::vector<size_t>> facing;
  for (size_t i = 0; i < frames.size(); ++i) {
    if (frames[i].total() > 0) facing[poses[i].direction].push_back(i);
  }
  for (const auto& [direction, peers] : facing) {
    for (size_t band = 0; band < plain_cuts.size(); ++band) {
      std::vector<int> shares;
      shares.reserve(peers.size());
      for (const size_t i : peers) shares.push_back(share_below(frames[i], cuts[i][band]));
      const int usual = median(shares);
      for (const size_t i : peers) matched[i][band] = cut_in_gap(frames[i], cuts[i][band], usual);
    }
  }
  for (Cuts& frame_cuts : matched) std::ranges::sort(frame_cuts);
  return matched;
}

std::vector<Cuts> ShadeSet::in_frames(const Cuts& cuts, const ItemLightness& body) const {
  std::vector all(body.frames.size(), cuts);
  for (size_t i = 0; i < all.size(); ++i) {
    for (int& cut : all[i]) cut = tracked_ ? tracked_->level_in(i, cut) : cut - shifts_[i];
  }
  return tracked_ ? all : match_shares(body.frames, body.poses, all);
}

}  // namespace

int band_of(Rgba color, const Cuts& cuts) {
  const int level = lightness_level(color);
  return 1 + static_cast<int>(std::ranges::count_if(cuts, [&](int cut) { return level >= cut; }));
}

std::vector<Cuts> body_cuts(std::span<const Histogram> frames, Banding banding) {
  if (banding == Banding::frame_median) return cuts_around_medians(frames);
  const Histogram pooled = pool(frames, std::vector<int>(frames.size()));
  return std::vector<Cuts>(frames.size(), cuts_with_small_highlight(pooled, valleys_of(pooled)));
}

std::vector<std::vector<Cuts>> item_cuts(std::span<const ItemLightness> bodies, Banding banding) {
  std::vector<std::vector<Cuts>> all(bodies.size());
  if (banding == Banding::frame_median) {
    std::ranges::transform(bodies, all.begin(),
                           [](const ItemLightness& body) { return cuts_around_medians(body.frames); });
    return all;
  }
  std::vector<ShadeSet> sets;
  sets.reserve(bodies.size());
  for (const ItemLightness& body : bodies) sets.emplace_back(body);
  for (size_t b = 0; b < bodies.size(); ++b)
    all[b] = sets[b].in_frames(pooled_item_cuts(sets[b].with_areas_of(sets), sets[b].valleys()), bodies[b]);
  return all;
}

}  // namespace spritebake::extraction

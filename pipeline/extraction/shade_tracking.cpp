#include "extraction/shade_tracking.hpp"

#include <algorithm>
#include <climits>
#include <map>
#include <numeric>

#include "extraction/measures.hpp"

namespace spritebake::extraction {
namespace {

using Peaks = std::vector<Peak>;

/// Colours fewer levels apart than this are one shade with noise.
constexpr int peak_gap = 7;
/// A peak that spreads over more levels than this is smooth shading.
constexpr int widest_peak = 24;
/// A smaller peak, per thousand, is stray pixels.
constexpr int least_peak_share = 15;
constexpr size_t most_in_one_palette = 8;
constexpr int most_shades = 7;
/// In levels: how much brighter or darker a frame may be, and the most that one colour's miss counts.
constexpr int most_gain = 25;
constexpr int worst_miss = 20;
constexpr size_t most_models = 5;
constexpr int refinements = 3;
/// What a misfit costs beside a squared level of miss: for a squared level of gain, and for a thousandth of the area.
constexpr int gain_cost = 20;
constexpr int share_cost = 2;
/// A direction has lost a shade if it lacks this many times as much of it as it has.
constexpr int lost_shade_ratio = 4;
/// Per thousand of the item. Shades that leave more in the wrong band are joined, but never to fewer than three.
constexpr int most_unparted_share = 8;
constexpr size_t fewest_shades = 3;

/// Absent for smooth shading.
std::optional<Peaks> peaks_of(const Histogram& frame) {
  Peaks peaks;
  int64_t sum = 0;
  int last = -peak_gap;
  for (const int level : frame.used_levels()) {
    if (level - std::exchange(last, level) >= peak_gap) {
      peaks.push_back({.first_level = level});
      sum = 0;
    }
    Peak& peak = peaks.back();
    if (level - peak.first_level > widest_peak) return std::nullopt;
    peak.area += frame.at(level);
    sum += level * frame.at(level);
    peak.level = static_cast<int>((sum + peak.area / 2) / peak.area);
  }
  return peaks;
}

int64_t area_of(const Peaks& peaks) {
  int64_t area = 0;
  for (const Peak& peak : peaks) area += peak.area;
  return area;
}

Peaks without_strays(Peaks peaks) {
  std::erase_if(peaks,
                [total = area_of(peaks)](const Peak& peak) { return 1000 * peak.area < least_peak_share * total; });
  return peaks;
}

/// Gives each of the frame's peaks its shade, if the frame is moved up by `shift`. Returns how badly they fit.
int64_t match(Peaks& frame, const Peaks& shades, int shift) {
  const int64_t frame_area = std::max<int64_t>(area_of(frame), 1);
  const int64_t model_area = area_of(shades);
  int64_t total = int64_t{shift} * shift * gain_cost;
  int64_t below = 0;
  size_t least_shade = 0;
  for (Peak& peak : frame) {
    // Per thousand of the item, how much is darker than the peak's middle and than each shade.
    const int64_t middle = 1000 * (2 * below + peak.area) / (2 * frame_area);
    int64_t shade_below = 0;
    int64_t best = INT64_MAX;
    for (size_t i = 0; i < shades.size(); shade_below += shades[i++].area) {
      const int64_t miss = std::min(std::abs(peak.level + shift - shades[i].level), worst_miss);
      const int64_t apart =
          std::clamp(middle, 1000 * shade_below / model_area, 1000 * (shade_below + shades[i].area) / model_area) -
          middle;
      const int64_t cost = miss * miss + share_cost * std::abs(apart);
      if (i < least_shade || cost >= best) continue;
      best = cost;
      peak.shade = i;
    }
    least_shade = peak.shade;
    // Small peaks count for more than their area, since they tell which end is which.
    const auto millionths = 1'000'000 * peak.area / frame_area;
    total += best * static_cast<int64_t>(std::sqrt(static_cast<double>(millionths)));
    below += peak.area;
  }
  return total;
}

/// Matches every frame at its best shift, and moves the shades to what they were matched with. Returns the misfit.
int64_t refine(TrackedShades& tracked) {
  int64_t misfit = 0;
  std::vector<int> shifts;
  for (Peaks& frame : tracked.frames) {
    int best = 0;
    int64_t least = INT64_MAX;
    for (int shift = -most_gain; shift <= most_gain; ++shift) {
      const int64_t cost = match(frame, tracked.shades, shift);
      if (cost < least) best = shift;
      least = std::min(least, cost);
    }
    misfit += match(frame, tracked.shades, best);
    shifts.push_back(best);
  }
  const int usual = median(shifts);
  std::vector<int64_t> sums(tracked.shades.size());
  for (Peak& shade : tracked.shades) shade.area = 0;
  for (size_t i = 0; i < shifts.size(); ++i) {
    for (const Peak& peak : tracked.frames[i]) {
      sums[peak.shade] += (peak.level + shifts[i] - usual) * peak.area;
      tracked.shades[peak.shade].area += peak.area;
    }
  }
  for (size_t i = 0; i < sums.size(); ++i) {
    Peak& shade = tracked.shades[i];
    if (shade.area > 0) shade.level = static_cast<int>((sums[i] + shade.area / 2) / shade.area);
  }
  return misfit;
}

/// For each two shades in a row, the pixels of either that lie in the other's colour, in directions that never part
/// them.
std::vector<int64_t> unparted_areas(const TrackedShades& tracked, std::span<const Pose> poses) {
  const size_t count = tracked.shades.size();
  std::map<Direction, std::vector<int64_t>> areas;
  for (size_t i = 0; i < poses.size(); ++i) {
    std::vector<int64_t>& own = areas.try_emplace(poses[i].direction, count).first->second;
    for (const Peak& peak : tracked.frames[i]) own[peak.shade] += peak.area;
  }
  std::vector<int64_t> unparted(count - 1);
  const int64_t all = area_of(tracked.shades);
  for (const auto& [direction, own] : areas) {
    const int64_t total = std::accumulate(own.begin(), own.end(), int64_t{0});
    const auto surplus = [&](size_t shade) { return own[shade] - tracked.shades[shade].area * total / all; };
    for (size_t shade = 0; shade < count; ++shade) {
      if (lost_shade_ratio * own[shade] >= -surplus(shade)) continue;
      const bool is_in_darker = shade + 1 == count || (shade > 0 && surplus(shade - 1) > surplus(shade + 1));
      unparted[is_in_darker ? shade - 1 : shade] -= surplus(shade);
    }
  }
  return unparted;
}

void join_unparted(TrackedShades& tracked, std::span<const Pose> poses) {
  while (tracked.shades.size() > fewest_shades) {
    const std::vector<int64_t> unparted = unparted_areas(tracked, poses);
    const auto worst = std::ranges::max_element(unparted);
    if (1000 * *worst < most_unparted_share * area_of(tracked.shades)) return;
    const auto darker = static_cast<size_t>(worst - unparted.begin());
    Peak& joined = tracked.shades[darker];
    const Peak lighter = tracked.shades[darker + 1];
    joined.level += static_cast<int>((lighter.level - joined.level) * lighter.area / (joined.area + lighter.area));
    joined.area += lighter.area;
    tracked.shades.erase(tracked.shades.begin() + static_cast<ptrdiff_t>(darker) + 1);
    for (Peaks& frame : tracked.frames) {
      for (Peak& peak : frame) peak.shade -= peak.shade > darker ? 1 : 0;
    }
  }
}

}  // namespace

int TrackedShades::level_in(size_t frame, int level) const {
  const auto found =
      std::ranges::find_if(frames[frame], [&](const Peak& peak) { return shades[peak.shade].level >= level; });
  return found != frames[frame].end() ? found->first_level : lightness_levels;
}

std::optional<TrackedShades> track_shades(std::span<const Histogram> frames, std::span<const Pose> poses) {
  if (pool(frames, std::vector<int>(frames.size())).used_levels().size() <= most_in_one_palette) return std::nullopt;
  std::vector<Peaks> all;
  std::vector<Peaks> models;
  std::vector<int> counts;
  for (const Histogram& frame : frames) {
    std::optional<Peaks> peaks = peaks_of(frame);
    if (!peaks) return std::nullopt;
    if (!peaks->empty()) counts.push_back(static_cast<int>(models.emplace_back(without_strays(*peaks)).size()));
    all.push_back(std::move(*peaks));
  }
  // A palette merges shades more often than it splits one.
  const int count = percentile(counts, 90);
  if (count < 2 || count > most_shades) return std::nullopt;
  std::erase_if(models, [&](const Peaks& model) { return std::ssize(model) != count; });

  std::optional<TrackedShades> best;
  int64_t least = INT64_MAX;
  for (size_t i = 0; i < models.size(); i += 1 + (models.size() - 1) / most_models) {
    TrackedShades tracked{models[i], all};
    int64_t misfit = 0;
    for (int round = 0; round < refinements; ++round) misfit = refine(tracked);
    if (misfit < least) best = std::move(tracked);
    least = std::min(least, misfit);
  }
  if (best) join_unparted(*best, poses);
  return best;
}

}  // namespace spritebake::extraction

#include "extraction/lightness.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "extraction/measures.hpp"

namespace spritebake::extraction {
namespace {

/// One round of lining up: each frame moves by up to `reach` levels to where it best fits the blurred pool.
struct Round {
  int blur;
  int reach;
};

// Shades lie 20 to 40 levels apart. The wide blur finds the right shade, and the narrow one then centres it.
constexpr std::array<Round, 4> rounds{{{9, 20}, {9, 10}, {3, 5}, {3, 3}}};

/// Merges the scatter of one shade, and keeps apart the closest shades that artists use.
constexpr int valley_blur = 3;
/// Art with this few levels has no scatter, and each of its colours is a shade.
constexpr size_t most_clean_levels = 8;
/// A dip counts as a valley if it falls to this percentage of the lower of its two peaks.
constexpr int valley_depth = 70;
/// A shade with fewer pixels than this, per thousand, is stray pixels and joins a neighbour.
constexpr int least_shade_share = 15;

/// Built by multiplication, because libm's logarithm differs between systems.
constexpr std::array<int, 256> level_of_luma = [] {
  std::array<int, 256> levels{};
  double next_luma = 8;
  int level = 0;
  for (size_t value = 0; value < levels.size(); ++value) {
    for (; next_luma <= static_cast<double>(value); next_luma *= 1.01) ++level;
    levels[value] = level;
  }
  return levels;
}();
static_assert(level_of_luma.back() == lightness_levels - 1);

int mean_level(const Histogram& histogram) {
  int64_t sum = 0;
  for (int level = 0; level < lightness_levels; ++level) sum += level * histogram.at(level);
  return static_cast<int>(sum / std::max<int64_t>(histogram.total(), 1));
}

int best_shift(const Histogram& frame, const Histogram& reference, int start, const Round& round) {
  const std::vector<int> levels = frame.used_levels();
  // The mean misleads when a frame shows more shadow than the others, so the first round also tries leaving it be.
  const int other_start = &round == rounds.data() ? 0 : start;
  int best = start;
  int64_t best_fit = 0;
  for (int shift = std::min(start, other_start) - round.reach; shift <= std::max(start, other_start) + round.reach;
       ++shift) {
    int64_t fit = 0;
    for (const int level : levels) fit += frame.at(level) * reference.at(level + shift);
    // A frame fits about as well a whole shade off, so each level of shift costs about 1%.
    fit = 100 * fit / (100 + std::abs(shift));
    if (fit > best_fit) {
      best = shift;
      best_fit = fit;
    }
  }
  return best;
}

/// The middle of the lowest stretch of each dip that is deep enough.
std::vector<int> dips_of(const Histogram& smooth) {
  std::vector<int> dips;
  int64_t peak = 0;
  int64_t low = 0;
  int low_first = 0;
  int low_last = 0;
  for (int level = 0; level < lightness_levels; ++level) {
    const int64_t height = smooth.at(level);
    const bool climbed_out = height > low && peak > 0 && 100 * low <= valley_depth * std::min(peak, height);
    if (climbed_out) dips.push_back((low_first + low_last + 1) / 2);
    if (climbed_out || height > peak) peak = low = height;
    if (height < low) low_first = level;
    if (height <= low) {
      low = height;
      low_last = level;
    }
  }
  return dips;
}

}  // namespace

int lightness_level(Rgba color) { return level_of_luma[static_cast<size_t>(luma(color))]; }

void Histogram::add(int level, int64_t count) {
  counts_[static_cast<size_t>(std::clamp(level, 0, lightness_levels - 1))] += count;
}

int64_t Histogram::below(int level) const {
  return std::accumulate(counts_.begin(), counts_.begin() + std::clamp(level, 0, lightness_levels), int64_t{0});
}

int Histogram::percentile(int percent) const {
  int64_t left = total() * percent / 100;
  int level = 0;
  for (; level < lightness_levels - 1 && left >= at(level); ++level) left -= at(level);
  return level;
}

std::vector<int> Histogram::used_levels() const {
  std::vector<int> levels;
  for (int level = 0; level < lightness_levels; ++level) {
    if (at(level) > 0) levels.push_back(level);
  }
  return levels;
}

Histogram Histogram::blurred(int levels) const {
  // Three box filters of radius r come close to a bell curve of deviation r.
  Histogram smooth = *this;
  for (int pass = 0; pass < 3; ++pass) {
    Histogram next;
    int64_t window = smooth.below(levels);
    for (int level = 0; level < lightness_levels; ++level) {
      window += smooth.at(level + levels) - smooth.at(level - levels - 1);
      next.add(level, window);
    }
    smooth = std::move(next);
  }
  return smooth;
}

std::vector<int> line_up(std::span<const Histogram> frames) {
  std::vector<int> shifts(frames.size());
  const int common_mean = mean_level(pool(frames, shifts));
  for (size_t i = 0; i < frames.size(); ++i) shifts[i] = common_mean - mean_level(frames[i]);

  for (const Round& round : rounds) {
    const Histogram reference = pool(frames, shifts).blurred(round.blur);
    for (size_t i = 0; i < frames.size(); ++i) shifts[i] = best_shift(frames[i], reference, shifts[i], round);
  }
  return shifts;
}

Histogram pool(std::span<const Histogram> frames, std::span<const int> shifts) {
  Histogram sum;
  for (size_t i = 0; i < frames.size(); ++i) {
    for (const int level : frames[i].used_levels()) sum.add(level + shifts[i], frames[i].at(level));
  }
  return sum;
}

std::vector<int> valleys_of(const Histogram& histogram) {
  const int64_t total = histogram.total();
  std::vector<int> valleys;
  int64_t passed = 0;
  const bool is_clean = histogram.used_levels().size() <= most_clean_levels;
  for (const int dip : dips_of(histogram.blurred(is_clean ? 1 : valley_blur))) {
    const int64_t below = histogram.below(dip);
    if (1000 * std::min(below - passed, total - below) < least_shade_share * total) continue;
    valleys.push_back(dip);
    passed = below;
  }
  return valleys;
}

}  // namespace spritebake::extraction

#include "extraction/body_colors.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>

#include "extraction/measures.hpp"

namespace spritebake::extraction {
namespace {

/// More colours than an artist would pick for skin, two garments and a face.
constexpr size_t most_swatches = 64;
/// Levels by which the radius of a swatch grows until there are few enough.
constexpr int radius_step = 4;

using ColorCounts = std::map<Rgba, int>;

size_t nearest(std::span<const Rgba> swatches, Rgba color) {
  const auto found = std::ranges::min_element(swatches, {}, [&](Rgba other) { return squared_distance(color, other); });
  return static_cast<size_t>(found - swatches.begin());
}

std::vector<Rgba> commonest_first(const ColorCounts& counts) {
  std::vector<std::pair<Rgba, int>> entries(counts.begin(), counts.end());
  std::ranges::stable_sort(entries, std::greater{}, [](const auto& entry) { return entry.second; });
  std::vector<Rgba> colors(entries.size());
  std::ranges::transform(entries, colors.begin(), [](const auto& entry) { return entry.first; });
  return colors;
}

/// Each colour that is farther than `radius` from all taken before it. Stops once there are too many.
std::vector<Rgba> leaders(std::span<const Rgba> colors, int radius) {
  std::vector<Rgba> taken;
  for (const Rgba color : colors) {
    const auto is_close = [&](Rgba other) { return squared_distance(color, other) <= radius * radius; };
    if (std::ranges::none_of(taken, is_close)) taken.push_back(color);
    if (taken.size() > most_swatches) break;
  }
  return taken;
}

}  // namespace

Swatches find_swatches(std::span<const Image> frames) {
  ColorCounts counts;
  for (const Image& frame : frames) {
    for (const Point p : visible_points(frame)) ++counts[frame.at(p.x, p.y)];
  }
  const std::vector<Rgba> colors = commonest_first(counts);

  Swatches swatches{leaders(colors, 0), {}};
  for (int radius = radius_step; swatches.colors.size() > most_swatches; radius += radius_step) {
    swatches.colors = leaders(colors, radius);
  }
  for (const Image& frame : frames) {
    Grid<uint16_t>& indices = swatches.frames.emplace_back(frame.size());
    for (const Point p : visible_points(frame)) {
      indices[p] = static_cast<uint16_t>(nearest(swatches.colors, frame.at(p.x, p.y)));
    }
  }
  return swatches;
}

namespace {

// Darkness alone does not find the outline: a tee's may be lighter than the darkest skin. It must also lie outside.
constexpr int lightest_outline = 110;
constexpr int outline_edge_percent = 25;

/// The percentages of a figure's height, from the top and from the bottom, that are bare whatever its proportions.
constexpr int crown_percent = 15;
constexpr int feet_percent = 10;
/// A first guess takes a colour for skin if this percentage of it lies on the crown and the feet.
constexpr int bare_ends_percent = 6;
/// The final word is that of the rows above and below the clothes, which hold this percentage of a skin colour at
/// least.
constexpr int bare_rows_percent = 30;
/// A colour of the face has less than this percentage of its bare pixels on the legs and the back of the head.
constexpr int off_face_percent = 10;

/// A colour this near the skin's hue is skin, though in the clothed rows only if it is too saturated for a warm grey.
constexpr int skin_hue_range = 15;
constexpr int skin_saturation = 30;
/// Even the palest skin is more saturated than this.
constexpr int white_saturation = 4;

/// Hems curve, so the rows this close to the waist say nothing about a colour.
constexpr int waist_margin = 2;
/// A colour with this percentage of its pixels on either side of the waist belongs to both garments.
constexpr int shared_percent = 10;

bool is_garment(Role role) { return role == Role::tee || role == Role::shorts || role == Role::either_garment; }

struct Sample {
  size_t frame;
  size_t swatch;
  int row;
  bool on_edge;
};

class Learner {
 public:
  Learner(std::span<const Image> frames, std::span<const Pose> poses, const Swatches& swatches)
      : poses_(poses), colors_(swatches.colors), roles_(colors_.size(), Role::tee), marks_(frames.size()) {
    for (size_t i = 0; i < frames.size(); ++i) {
      const Points points = visible_points(frames[i]);
      if (points.empty()) continue;
      marks_[i].crown = points.front().y;
      marks_[i].ground = points.back().y + 1;
      for (const Point p : points) samples_.push_back({i, swatches.frames[i][p], p.y, on_silhouette(frames[i], p)});
    }
    totals_ = count([](const Sample&, const Landmarks&) { return true; });
  }

  BodyColors learn() && {
    find_outline();
    guess_skin();
    find_clothed_rows();
    find_skin_and_face();
    find_clothed_rows();
    part_garments();
    // Colours that both garments use mislead the first search for the waist, and are left out of the second.
    for (int round = 0; round < 2; ++round) {
      find_waists();
      settle_garments();
    }
    return {std::move(roles_), std::move(marks_)};
  }

 private:
  /// For each swatch, its pixels that pass `test`.
  template <class Test>
  std::vector<int64_t> count(Test test) const {
    std::vector<int64_t> counts(colors_.size());
    for (const Sample& sample : samples_) counts[sample.swatch] += test(sample, marks_[sample.frame]) ? 1 : 0;
    return counts;
  }

  /// For each frame and row, the sum of `weight(role)` over its pixels.
  template <class Weight>
  std::vector<std::vector<int>> row_sums(Weight weight) const {
    std::vector<std::vector<int>> sums;
    sums.reserve(marks_.size());
    for (const Landmarks& marks : marks_) sums.emplace_back(static_cast<size_t>(marks.ground));
    for (const Sample& sample : samples_) {
      sums[sample.frame][static_cast<size_t>(sample.row)] += weight(roles_[sample.swatch]);
    }
    return sums;
  }

  void find_outline() {
    const auto on_edge = count([](const Sample& sample, const Landmarks&) { return sample.on_edge; });
    for (size_t s = 0; s < roles_.size(); ++s) {
      if (luma(colors_[s]) <= lightest_outline && 100 * on_edge[s] > outline_edge_percent * totals_[s]) {
        roles_[s] = Role::outline;
      }
    }
  }

  void guess_skin() {
    const auto at_ends = count([](const Sample& sample, const Landmarks& marks) {
      const int height = marks.ground - marks.crown;
      return 100 * (sample.row - marks.crown) < crown_percent * height ||
             100 * (marks.ground - sample.row) <= feet_percent * height;
    });
    for (size_t s = 0; s < roles_.size(); ++s) {
      if (roles_[s] != Role::outline && 100 * at_ends[s] >= bare_ends_percent * totals_[s]) roles_[s] = Role::skin;
    }
  }

  /// The run of rows with the most garment for the least skin. Garment counts more, as the arms hang beside it.
  void find_clothed_rows() {
    const auto sums = row_sums([](Role role) { return is_garment(role) ? 3 : role == Role::skin ? -1 : 0; });
    for (size_t i = 0; i < marks_.size(); ++i) {
      Landmarks& marks = marks_[i];
      marks.collar = marks.legs = marks.ground;
      int best = 0;
      int run = 0;
      for (int row = marks.crown, first = row; row < marks.ground; ++row) {
        if (run <= 0) first = row;
        run = std::max(run, 0) + sums[i][static_cast<size_t>(row)];
        if (run <= best) continue;
        best = run;
        marks.collar = first;
        marks.legs = row + 1;
      }
    }
  }

  void find_skin_and_face() {
    const auto bare = count([](const Sample& sample, const Landmarks& marks) {
      return sample.row < marks.collar || sample.row >= marks.legs;
    });
    const auto off_face = count([&](const Sample& sample, const Landmarks& marks) {
      return sample.row >= marks.legs || (sample.row < marks.collar && faces_away(poses_[sample.frame].direction));
    });
    std::vector<Rgba> skin;
    for (size_t s = 0; s < roles_.size(); ++s) {
      if (roles_[s] == Role::outline) continue;
      // Eye whites and glints on the skin often share a colour with the tee. Those are told apart pixel by pixel.
      const bool is_tee_white =
          saturation(colors_[s]) <= white_saturation && 100 * (totals_[s] - bare[s]) >= bare_rows_percent * totals_[s];
      if (is_tee_white || 100 * bare[s] < bare_rows_percent * totals_[s]) {
        roles_[s] = Role::tee;
      } else if (100 * off_face[s] >= off_face_percent * bare[s]) {
        roles_[s] = Role::skin;
        skin.push_back(colors_[s]);
      } else {
        roles_[s] = 100 * (totals_[s] - bare[s]) >= bare_rows_percent * totals_[s] ? Role::tee : Role::face;
      }
    }
    adopt_skin_hues(skin);
  }

  /// Shades that only the arms or the face use.
  void adopt_skin_hues(std::span<const Rgba> skin) {
    for (size_t s = 0; s < roles_.size(); ++s) {
      const bool could_be_cloth = roles_[s] == Role::tee && saturation(colors_[s]) < skin_saturation;
      if (roles_[s] == Role::outline || could_be_cloth) continue;
      const auto is_alike = [&](Rgba other) {
        return std::abs(hue_turn(hue(colors_[s]), hue(other))) <= skin_hue_range &&
               2 * saturation(colors_[s]) > saturation(other) && saturation(colors_[s]) > white_saturation;
      };
      if (std::ranges::any_of(skin, is_alike)) roles_[s] = Role::skin;
    }
  }

  /// Orders the garment colours by their mean depth below the collar, and splits them by Otsu's method.
  void part_garments() {
    std::vector<double> depths(roles_.size());
    std::vector<double> weights(roles_.size());
    for (const Sample& sample : samples_) {
      const Landmarks& marks = marks_[sample.frame];
      if (!is_garment(roles_[sample.swatch]) || sample.row < marks.collar || sample.row >= marks.legs) continue;
      depths[sample.swatch] += sample.row - marks.collar;
      weights[sample.swatch] += 1;
    }
    const double all_depth = std::accumulate(depths.begin(), depths.end(), 0.0);
    const double all_weight = std::accumulate(weights.begin(), weights.end(), 0.0);

    std::vector<size_t> order;
    for (size_t s = 0; s < roles_.size(); ++s) {
      if (weights[s] > 0) order.push_back(s);
    }
    std::ranges::stable_sort(order, {}, [&](size_t s) { return depths[s] / weights[s]; });

    size_t split = order.size();
    double best = 0;
    double depth = 0;
    double weight = 0;
    for (size_t upper = 1; upper < order.size(); ++upper) {
      depth += depths[order[upper - 1]];
      weight += weights[order[upper - 1]];
      const double gap = (all_depth - depth) / (all_weight - weight) - depth / weight;
      const double spread = weight * (all_weight - weight) * gap * gap;
      if (spread <= best) continue;
      best = spread;
      split = upper;
    }
    for (const size_t s : std::span(order).subspan(split)) roles_[s] = Role::shorts;
  }

  /// The row with the most tee and the least shorts above it.
  void find_waists() {
    const auto sums = row_sums([](Role role) { return role == Role::tee ? 1 : role == Role::shorts ? -1 : 0; });
    for (size_t i = 0; i < marks_.size(); ++i) {
      Landmarks& marks = marks_[i];
      marks.waist = marks.collar;
      for (int row = marks.collar, sum = 0, best = 0; row < marks.legs; ++row) {
        sum += sums[i][static_cast<size_t>(row)];
        if (sum <= best) continue;
        best = sum;
        marks.waist = row + 1;
      }
    }
  }

  void settle_garments() {
    const auto above = count([](const Sample& sample, const Landmarks& marks) {
      return sample.row >= marks.collar && sample.row < marks.waist - waist_margin;
    });
    const auto below = count([](const Sample& sample, const Landmarks& marks) {
      return sample.row >= marks.waist + waist_margin && sample.row < marks.legs;
    });
    for (size_t s = 0; s < roles_.size(); ++s) {
      if (!is_garment(roles_[s]) || above[s] + below[s] == 0) continue;
      const bool is_shared = 100 * std::min(above[s], below[s]) >= shared_percent * (above[s] + below[s]);
      roles_[s] = is_shared ? Role::either_garment : above[s] > below[s] ? Role::tee : Role::shorts;
    }
  }

  std::span<const Pose> poses_;
  std::span<const Rgba> colors_;
  std::vector<Sample> samples_;
  std::vector<int64_t> totals_;
  /// Until the garments are parted, `tee` stands for both.
  std::vector<Role> roles_;
  std::vector<Landmarks> marks_;
};

}  // namespace

BodyColors learn_body_colors(std::span<const Image> frames, std::span<const Pose> poses, const Swatches& swatches) {
  return Learner(frames, poses, swatches).learn();
}

}  // namespace spritebake::extraction

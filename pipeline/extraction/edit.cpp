#include "kinds/characters/edit.hpp"

#include <limits>

#include "kinds/characters/stand_in.hpp"

namespace spritebake::characters {
namespace {

/// When placing a frame, no pixel costs more than this many levels, so that the item's outline and trim cannot pull it.
constexpr int worst_mismatch = 96;
/// Channels outside this range say little about the gain: dark ones are noisy and bright ones are clipped.
constexpr int darkest_for_gain = 48;
constexpr int brightest_for_gain = 220;
constexpr int unit_gain = 256;
/// A frame with no more colours than this was reduced to a palette.
constexpr size_t largest_palette = 64;
/// The tolerance is twice what this percentage of the untouched body stays within, and no less than `least_tolerance`.
constexpr size_t drift_percent = 85;
constexpr int least_tolerance = 10;

int mismatch(Rgba drawn, Rgba base) {
  if (base.a == 0) return worst_mismatch;
  return std::min(std::abs(drawn.r - base.r) + std::abs(drawn.g - base.g) + std::abs(drawn.b - base.b), worst_mismatch);
}

Points silhouette_of(const Image& image) {
  return where(visible_points(image), [&](Point p) { return on_silhouette(image, p); });
}

/// How far the body in `raw` lies from that in `base`.
Point find_shift(const Image& raw, const Image& base, const Settings& settings) {
  const StandIn stand_in(settings);
  const Points body = where(visible_points(raw), [&](Point p) { return !stand_in.is_near(raw.at(p.x, p.y)); });
  const Points base_edge = silhouette_of(base);

  Point best;
  int64_t best_cost = std::numeric_limits<int64_t>::max();
  for (const Point shift : offsets_within(settings.most_shift)) {
    // An item only adds to the body, so wherever the base sticks out the frame is misplaced.
    int64_t cost = 0;
    for (const Point p : base_edge) cost += pixel_at(raw, p + shift).a == 0 ? 2 * worst_mismatch : 0;
    for (auto p = body.begin(); p != body.end() && cost < best_cost; ++p) {
      cost += mismatch(raw.at(p->x, p->y), pixel_at(base, *p - shift));
    }
    if (cost < best_cost) {
      best = shift;
      best_cost = cost;
    }
  }
  return best;
}

/// The distinct colours at `points`, or none if there are too many for a palette.
std::vector<Rgba> palette_of(const Image& image, const Points& points) {
  std::vector<Rgba> palette;
  for (const Point p : points) {
    if (std::ranges::find(palette, image.at(p.x, p.y)) == palette.end()) palette.push_back(image.at(p.x, p.y));
    if (palette.size() > largest_palette) return {};
  }
  return palette;
}

}  // namespace

Edit::Edit(const Image& raw, const Image& base, const Settings& settings)
    : shift_(find_shift(raw, base, settings)),
      image_(crop(raw, rect_of(raw.size(), shift_))),
      visible_(visible_points(image_)),
      expected_(base),
      rounding_(base.size()) {
  const StandIn stand_in(settings);
  const Points item = where(visible_, [&](Point p) { return stand_in.is_sure(color(p)); });
  const Grid<uint8_t> near_item = within_reach(item, base.size(), settings.detail_reach);
  untouched_ = where(visible_, [&](Point p) { return near_item[p] == 0 && expected(p).a != 0; });

  match_light();
  measure_rounding();
  measure_tolerance();
  for (const Point p : untouched_) {
    if (!is_changed(p)) body_colors_.push_back(color(p));
  }
}

int Edit::uncovered_percent() const {
  const Points edge = silhouette_of(expected_);
  const ptrdiff_t uncovered = std::ranges::count_if(edge, [&](Point p) { return color(p).a == 0; });
  return static_cast<int>(100 * uncovered / std::max<ptrdiff_t>(std::ssize(edge), 1));
}

bool Edit::is_foreign(Point p) const {
  return is_repainted(p) &&
         count_near(p, around, [&](Point q) { return explains(q, color(p), relighting_percent); }) == 0;
}

bool Edit::is_body_color(Rgba color) const {
  return std::ranges::any_of(body_colors_,
                             [&](Rgba other) { return squared_distance(color, other) <= tolerance_ * tolerance_; });
}

bool Edit::explains(Point base_pixel, Rgba color, int relighting) const {
  if (expected(base_pixel).a == 0) return false;
  const int allowed = rounding_[base_pixel] + tolerance_ + luma(expected(base_pixel)) * relighting / 100;
  return squared_distance(color, expected(base_pixel)) <= allowed * allowed;
}

void Edit::match_light() {
  const Points body = visible_points(expected_);
  for (const auto channel : {&Rgba::r, &Rgba::g, &Rgba::b}) {
    std::vector<int> gains;
    for (const Point p : untouched_) {
      const int before = expected(p).*channel;
      if (before >= darkest_for_gain && before <= brightest_for_gain) {
        gains.push_back(unit_gain * (color(p).*channel) / before);
      }
    }
    const int gain = median(std::move(gains), unit_gain);
    for (const Point p : body) {
      uint8_t& value = expected_.at(p.x, p.y).*channel;
      value = static_cast<uint8_t>(std::min((value * gain + unit_gain / 2) / unit_gain, 255));
    }
  }
}

void Edit::measure_rounding() {
  const std::vector<Rgba> palette = palette_of(image_, visible_);
  has_palette_ = !palette.empty();
  if (!has_palette_) return;
  for (const Point p : visible_points(expected_)) {
    const Rgba wanted = expected(p);
    const Rgba nearest = std::ranges::min(palette, {}, [&](Rgba offered) { return squared_distance(wanted, offered); });
    rounding_[p] = static_cast<int16_t>(distance(wanted, nearest));
  }
}

void Edit::measure_tolerance() {
  std::vector<int> drifts;
  drifts.reserve(untouched_.size());
  for (const Point p : untouched_) drifts.push_back(distance(color(p), expected(p)) - rounding_[p]);
  tolerance_ = std::max(2 * percentile(std::move(drifts), drift_percent), least_tolerance);
}

}  // namespace spritebake::characters

#include "extraction/edit.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include "extraction/dark_pixels.hpp"
#include "extraction/mannequin.hpp"

namespace spritebake::extraction {
namespace {

/// Caps the cost of one pixel when a frame is aligned with the base, so that the item's outline and trim cannot pull
/// the frame out of place.
constexpr int worst_mismatch = 96;
/// Channel values outside this range are not used to estimate the gain: dark ones are noisy and bright ones are
/// clipped.
constexpr int darkest_for_gain = 48;
constexpr int brightest_for_gain = 220;
constexpr int unit_gain = 256;
/// A frame with no more colours than this was reduced to a palette.
constexpr size_t largest_palette = 64;
/// The tolerance is twice this percentile of the colour error on the untouched body, and at least `least_tolerance`.
constexpr size_t drift_percent = 85;
constexpr int least_tolerance = 10;

int mismatch(Rgba drawn, Rgba base) {
  if (base.a == 0) return worst_mismatch;
  return std::min(std::abs(drawn.r - base.r) + std::abs(drawn.g - base.g) + std::abs(drawn.b - base.b), worst_mismatch);
}

Points silhouette_of(const Image& image) {
  return where(visible_points(image), [&](Point p) { return on_silhouette(image, p); });
}

/// Whether a visible pixel is certainly the item's, by its colour alone.
bool is_surely_item(Rgba color, const Settings& settings) {
  return settings.colors == ItemColors::own ? !Mannequin(settings.stand_in).shows(color)
                                            : StandIn(settings).is_sure(color);
}

/// Returns the offset of the body in `raw` from the body in `base`.
Point find_shift(const Image& raw, const Image& base, const Settings& settings) {
  const StandIn stand_in(settings);
  const Points body = where(visible_points(raw), [&](Point p) {
    const Rgba color = raw.at(p.x, p.y);
    return settings.colors == ItemColors::own ? !is_surely_item(color, settings) : !stand_in.is_near(color);
  });
  const Points base_edge = silhouette_of(base);

  Point best;
  int64_t best_cost = std::numeric_limits<int64_t>::max();
  for (const Point shift : offsets_within(settings.most_shift)) {
    // An item only adds to the silhouette. So a clear pixel over the base's edge is a sign of a wrong shift.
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
  const Points item = where(visible_, [&](Point p) { return is_surely_item(color(p), settings); });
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

namespace {

/// A pixel in the stand-in colour that also matches the base joins the item if this many of its eight neighbours are
/// shades.
constexpr int neighbours_to_join = 3;
/// Such a pixel needs no neighbouring shades if this many of its neighbours are in the stand-in colour.
constexpr int neighbours_in_solid = 7;
/// A patch in one of the body's colours is a detail only if the item surrounds at least this percentage of its border.
constexpr int enclosed_percent = 80;
/// The largest glint, in pixels. A larger highlight would have had its own palette entry.
constexpr size_t largest_glint = 4;
/// A palette can give the darkest shade and the outline one colour. That colour is mostly shade if its hue is within
/// this many degrees of the stand-in's.
constexpr int darkest_shade_turn = 70;
/// An outline pixel is left to the body only if it is nearer to the body's colour than to the item's outline colour by
/// more than this many levels.
constexpr int outline_margin = 4;

class Finder {
 public:
  Finder(const Edit& edit, const StandIn& stand_in, const Settings& settings)
      : edit_(edit), stand_in_(stand_in), settings_(settings), size_(edit.image().size()), pixels_(size_) {}

  Grid<ItemPixel> find() && {
    add_sure_shades();
    grow_shades();
    add_outline(ItemPixel::shade);
    settle_dark_pixels(edit_, stand_in_, settings_, pixels_);
    if (edit_.has_palette()) {
      add_enclosed_shades();
      extend_outline();
      add_rounded_glints();
    }
    add_details();
    add_outline(ItemPixel::detail);
    fill_holes();
    return std::move(pixels_);
  }

 private:
  bool is(Point p, ItemPixel kind) const { return pixels_.get(p) == kind; }
  bool is_free(Point p) const { return edit_.color(p).a != 0 && is(p, ItemPixel::none); }
  bool is_dark(Point p) const { return luma(edit_.color(p)) < settings_.outline_luma; }
  int count(Point p, std::span<const Point> steps, ItemPixel kind) const {
    return count_near(p, steps, [&](Point q) { return is(q, kind); });
  }
  Points all(ItemPixel kind) const {
    return where(edit_.visible(), [&](Point p) { return is(p, kind); });
  }

  void add_sure_shades() {
    const auto is_sure = [&](Point p) { return stand_in_.is_sure(edit_.color(p)); };
    // When an item hides a garment, the palette's nearest colour to that garment may be the item's own. The item's
    // pixels then look unchanged, so a solid area of the stand-in colour counts as well.
    const auto is_solid = [&](Point p) {
      return !stand_in_.is_near(edit_.expected(p)) && count_near(p, around, is_sure) >= neighbours_in_solid;
    };
    const Points sure =
        where(edit_.visible(), [&](Point p) { return is_sure(p) && (edit_.is_changed(p) || is_solid(p)); });
    const std::vector<Points> groups = groups_of(sure, size_, around);
    // If some group has changed pixels, a group without them is part of the body. It has the stand-in colour only
    // because the palette had no nearer one.
    const auto is_changed = [&](const Points& group) {
      return std::ranges::count_if(group, [&](Point p) { return edit_.is_changed(p); }) >= settings_.least_group;
    };
    const bool has_changed_group = std::ranges::any_of(groups, is_changed);
    for (const Points& group : groups) {
      if (has_changed_group ? is_changed(group) : std::ssize(group) >= settings_.least_group)
        pixels_.set(group, ItemPixel::shade);
    }
    const Grid<uint8_t> near_item = within_reach(all(ItemPixel::shade), size_, settings_.speck_reach);
    for (const Points& group : groups) {
      const bool is_near = std::ranges::any_of(group, [&](Point p) { return near_item[p] != 0; });
      if (is_near) pixels_.set(group, ItemPixel::shade);
    }
  }

  void grow_shades() {
    const auto could_be_shade = [&](Point p) {
      const bool is_outline = is_dark(p) && on_silhouette(edit_.image(), p) &&
                              std::abs(stand_in_.turn_to(edit_.color(p))) > darkest_shade_turn;
      return stand_in_.is_near(edit_.color(p)) && !is_outline;
    };
    // A small palette can give one colour to a shade of the item and to the part of the body under it.
    const auto is_among_shades = [&](Point p) {
      return (is_dark(p) || stand_in_.is_sure(edit_.color(p))) && !stand_in_.is_near(edit_.expected(p)) &&
             count(p, around, ItemPixel::shade) >= neighbours_to_join;
    };
    flood(all(ItemPixel::shade), sides, [&](Point, Point p) {
      if (!is_free(p) || !could_be_shade(p) || !(edit_.is_changed(p) || is_among_shades(p))) return false;
      pixels_[p] = ItemPixel::shade;
      return true;
    });
  }

  /// Returns the typical colour of the candidates that differ from the base, and so cannot be the body's outline.
  std::optional<Rgba> own_outline_color(const Points& candidates) const {
    std::vector<Rgba> colors;
    for (const Point p : candidates) {
      if (edit_.is_changed(p)) colors.push_back(edit_.color(p));
    }
    return colors.empty() ? std::nullopt : std::optional(typical_color(colors));
  }

  void add_outline(ItemPixel inside) {
    const Points candidates =
        where(edit_.visible(), [&](Point p) { return is_free(p) && is_dark(p) && count(p, around, inside) > 0; });
    const std::optional<Rgba> own_color = own_outline_color(candidates);
    const auto is_outline = [&](Point p) {
      if (edit_.is_changed(p)) return true;
      // The base has a dark line here too. The pixel goes to the item if it shares a side with the item, unless its
      // colour is clearly that of the body's line.
      const bool looks_like_body = own_color && distance(edit_.color(p), *own_color) >
                                                    distance(edit_.color(p), edit_.expected(p)) + outline_margin;
      return !looks_like_body && count(p, sides, inside) > 0;
    };
    pixels_.set(where(candidates, is_outline), ItemPixel::outline);
  }

  /// Adds the outline around pixels that became shades after `add_outline` ran.
  void extend_outline() {
    const auto is_outline = [&](Point p) {
      return is_free(p) && is_dark(p) && edit_.is_changed(p) && count(p, around, ItemPixel::shade) > 0;
    };
    pixels_.set(where(edit_.visible(), is_outline), ItemPixel::outline);
  }

  /// Returns the percentage of the group's border that touches the item. Border that faces clear pixels is not counted.
  int enclosure(const Points& group) const {
    Grid<uint8_t> inside(size_);
    inside.set(group, 1);
    int item = 0;
    int body = 0;
    for (const Point p : group) {
      item += count_near(p, sides, [&](Point q) { return !is(q, ItemPixel::none); });
      body += count_near(p, sides, [&](Point q) { return is_free(q) && inside[q] == 0; });
    }
    return 100 * item / std::max(item + body, 1);
  }

  /// Whether a group of changed pixels is a detail of the item. Skin in a new neckline and a redrawn sleeve are changed
  /// too, but they must stay with the body so that they are recoloured with it.
  bool is_detail(const Points& group) const {
    const int enclosed = enclosure(group);
    if (enclosed >= enclosed_percent) return true;
    const Points new_colors =
        where(group, [&](Point p) { return edit_.is_foreign(p) && !edit_.is_body_color(edit_.color(p)); });
    return enclosed > 0 && 2 * new_colors.size() > group.size();
  }

  /// Adds patches near the stand-in colour that the item fully encloses. The palette can give a fold the same colour as
  /// the body under it, and the fold would otherwise be a hole.
  void add_enclosed_shades() {
    const Points rest =
        where(edit_.visible(), [&](Point p) { return is_free(p) && stand_in_.is_near(edit_.color(p)); });
    for (const Points& group : groups_of(rest, size_, sides)) {
      if (enclosure(group) == 100) pixels_.set(group, ItemPixel::shade);
    }
  }

  /// Adds tiny highlights as shades. A highlight of a few pixels gets no entry in a small palette, so the generator
  /// returns it in one of the body's colours.
  void add_rounded_glints() {
    const auto is_glint = [&](Point p) {
      return count(p, sides, ItemPixel::shade) > 0 && edit_.is_body_color(edit_.color(p));
    };
    const Points changed = where(edit_.visible(), [&](Point p) { return is_free(p) && edit_.is_changed(p); });
    for (const Points& group : groups_of(changed, size_, sides)) {
      if (group.size() <= largest_glint && std::ranges::all_of(group, is_glint) && enclosure(group) == 100) {
        pixels_.set(group, ItemPixel::shade);
      }
    }
  }

  void add_details() {
    const Grid<uint8_t> near_item = within_reach(all(ItemPixel::shade), size_, settings_.detail_reach);
    const Points changed = where(edit_.visible(), [&](Point p) {
      if (!is_free(p) || !edit_.is_repainted(p) || stand_in_.is_sure(edit_.color(p))) return false;
      return near_item[p] != 0 || edit_.is_foreign(p);
    });
    for (const Points& group : groups_of(changed, size_, sides)) {
      if (is_detail(group)) pixels_.set(group, ItemPixel::detail);
    }
  }

  /// Fills one-pixel holes beside details. They arise where a detail's pixel matches the body under it by chance.
  void fill_holes() {
    const Points holes = where(edit_.visible(), [&](Point p) {
      return is_free(p) && count(p, sides, ItemPixel::detail) > 0 && count(p, sides, ItemPixel::none) == 0;
    });
    pixels_.set(holes, ItemPixel::detail);
  }

  const Edit& edit_;
  const StandIn& stand_in_;
  const Settings& settings_;
  Size size_;
  Grid<ItemPixel> pixels_;
};

}  // namespace

Grid<ItemPixel> find_item_pixels(const Edit& edit, const StandIn& stand_in, const Settings& settings) {
  return Finder(edit, stand_in, settings).find();
}

}  // namespace spritebake::extraction

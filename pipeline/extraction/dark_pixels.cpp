#include "extraction/dark_pixels.hpp"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "extraction/measures.hpp"

namespace spritebake::extraction {
namespace {

constexpr int blue_hue = 240;
/// A dark colour whose hue is more degrees than this from the stand-in's, towards blue, is outline wherever it lies.
constexpr int bluest_shade = 112;
/// A palette entry that mixes two hues is dull. So a dark colour with at least this chroma, and at least this many
/// degrees from the stand-in's hue, is a blue outline that the artist chose.
constexpr int vivid_chroma = 38;
constexpr int vivid_turn = 84;
/// Two dark colours whose hues differ by this many degrees are distinct colours, and not one colour with noise.
constexpr int other_dark_turn = 15;
/// A frame has a separate colour for its darkest shade if the first percentage of the item's dark pixels are distinctly
/// nearer to the stand-in's hue than the pixel in question. It has a separate outline colour if the second percentage
/// are distinctly further away.
constexpr int least_darkest_shade = 15;
constexpr int least_other_outline = 35;

// Where the darkest shade and the outline share a colour, each pixel gets a score, and is a shade if the score is above
// zero. Ten points are about a factor of e in the odds.

/// A colour gains points for each degree by which its hue is nearer to the stand-in's than this, because such a mixture
/// holds more of the shade.
constexpr int even_turn = 88;
constexpr int points_per_ten_degrees = 14;
/// A colour loses a point for every two levels of chroma above this, because such a mixture holds more of the outline.
constexpr int dull_chroma = 30;
constexpr int points_to_start = 2;
constexpr int points_on_silhouette = -37;
constexpr int points_beside_body = -23;
/// Light falls from above, so an item's upper edge is often drawn in a shade.
constexpr int points_on_top = 25;
constexpr int points_with_other_outline = 25;
constexpr int points_with_other_shade = -10;

class DarkPixels {
 public:
  DarkPixels(const Edit& edit, const StandIn& stand_in, const Settings& settings, Grid<ItemPixel>& pixels)
      : edit_(edit), stand_in_(stand_in), settings_(settings), pixels_(pixels) {}

  void settle() {
    Points dark = where(edit_.visible(), [&](Point p) { return is_item(p) && is_dark(p); });
    if (edit_.has_palette()) dark = with_wide_folds(std::move(dark));
    for (const Point p : dark) turns_.push_back(std::abs(stand_in_.turn_to(edit_.color(p))));
    std::ranges::sort(turns_);
    for (const Point p : dark) {
      if (is_doubtful(edit_.color(p))) pixels_[p] = kind_at(p);
    }
  }

 private:
  bool is_item(Point p) const { return pixels_.get(p) != ItemPixel::none; }
  bool is_dark(Point p) const { return luma(edit_.color(p)) < settings_.outline_luma; }

  /// Whether a dark colour's hue lies between the stand-in's and that of a blue outline, so that it could be either.
  bool is_doubtful(Rgba color) const {
    const int turn = stand_in_.turn_to(color);
    return value_of(color) >= settings_.least_value && saturation(color) >= settings_.near_saturation &&
           turn * hue_turn(hue(settings_.stand_in), blue_hue) > 0 && std::abs(turn) > settings_.sure_hue_range &&
           std::abs(turn) <= bluest_shade;
  }

  Points with_wide_folds(Points dark) {
    return flood(std::move(dark), sides, [&](Point, Point p) {
      if (is_item(p) || !is_dark(p) || !is_doubtful(edit_.color(p)) || !edit_.is_changed(p)) return false;
      pixels_[p] = ItemPixel::outline;
      return true;
    });
  }

  /// Returns the percentage of the item's dark pixels whose hue is less than `turn` degrees from the stand-in's.
  int percent_nearer(int turn) const {
    return static_cast<int>(100 * (std::ranges::lower_bound(turns_, turn) - turns_.begin()) / std::ssize(turns_));
  }

  ItemPixel kind_at(Point p) const {
    const int turn = std::abs(stand_in_.turn_to(edit_.color(p)));
    const bool has_other_shade = percent_nearer(turn - other_dark_turn) >= least_darkest_shade;
    if (!edit_.has_palette()) return has_other_shade ? ItemPixel::outline : pixels_[p];
    if (chroma(edit_.color(p)) >= vivid_chroma && (has_other_shade || turn >= vivid_turn)) return ItemPixel::outline;

    const auto is_body = [&](Point q) { return edit_.color(q).a != 0 && !is_item(q); };
    const Point below = p + Point{0, 1};
    int points = points_to_start + std::max(even_turn - turn, 0) * points_per_ten_degrees / 10;
    points -= std::max(chroma(edit_.color(p)) - dull_chroma, 0) / 2;
    if (on_silhouette(edit_.image(), p)) points += points_on_silhouette;
    if (count_near(p, sides, is_body) > 0) points += points_beside_body;
    if (is_item(below) && !is_dark(below)) points += points_on_top;
    if (100 - percent_nearer(turn + other_dark_turn) >= least_other_outline) points += points_with_other_outline;
    if (has_other_shade) points += points_with_other_shade;
    return points > 0 ? ItemPixel::shade : ItemPixel::outline;
  }

  const Edit& edit_;
  const StandIn& stand_in_;
  const Settings& settings_;
  Grid<ItemPixel>& pixels_;
  /// For each of the item's dark pixels, the degrees between its hue and the stand-in's, in rising order.
  std::vector<int> turns_;
};

}  // namespace

void settle_dark_pixels(const Edit& edit, const StandIn& stand_in, const Settings& settings, Grid<ItemPixel>& pixels) {
  // The frames of one request share a palette, so a frame's hue drift does not affect its dark colours. Such a frame is
  // compared with the stand-in without drift.
  DarkPixels(edit, edit.has_palette() ? StandIn(settings) : stand_in, settings, pixels).settle();
}

}  // namespace spritebake::extraction

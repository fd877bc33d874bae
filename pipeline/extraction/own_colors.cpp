#include "extraction/own_colors.hpp"

#include <algorithm>
#include <functional>

#include "extraction/mannequin.hpp"

namespace spritebake::extraction {
namespace {

/// Small groups stay only if they are near a larger one.
Points without_specks(const Points& points, Size size, const Settings& settings) {
  Points large;
  for (const Points& group : groups_of(points, size, around)) {
    if (std::ssize(group) >= settings.least_group) large.insert(large.end(), group.begin(), group.end());
  }
  const Grid<uint8_t> is_near = within_reach(large, size, settings.speck_reach);
  return where(points, [&](Point p) { return is_near[p] != 0; });
}

}  // namespace

std::vector<ItemFrame> lift_own_colors(std::span<const Edit> edits, const Settings& settings) {
  const Mannequin mannequin(settings.stand_in);
  std::vector<ItemFrame> frames;
  std::vector<Points> rims;
  std::vector<int> inner_tints;
  for (const Edit& edit : edits) {
    const auto is_mannequin = [&](Point p) { return mannequin.shows(edit.color(p)); };
    ItemFrame& frame = frames.emplace_back(edit.image().size());
    Points& rim = rims.emplace_back();
    for (const Point p : without_specks(where(edit.visible(), std::not_fn(is_mannequin)), frame.size(), settings)) {
      frame[p].fixed = edit.color(p);
      if (count_near(p, sides, is_mannequin) > 0) {
        rim.push_back(p);
      } else {
        inner_tints.push_back(mannequin.tint_of(edit.color(p)));
      }
    }
  }
  // The rim may have as much of the key's colour as the item has elsewhere, and anything more is spill.
  constexpr size_t own_tint_percent = 90;
  const int own_tint = percentile(std::move(inner_tints), own_tint_percent);
  for (size_t i = 0; i < frames.size(); ++i) {
    for (const Point p : rims[i]) {
      Rgba& color = frames[i][p].fixed;
      color = mannequin.with_less_tint(color, std::max(mannequin.tint_of(color) - own_tint, 0));
    }
  }
  return frames;
}

}  // namespace spritebake::extraction

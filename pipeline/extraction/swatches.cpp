#include "kinds/characters/swatches.hpp"

#include <map>

#include "kinds/characters/measures.hpp"

namespace spritebake::characters {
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

}  // namespace spritebake::characters

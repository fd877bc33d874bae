#include "kinds/characters/fixed_colors.hpp"

#include <map>

#include "kinds/characters/measures.hpp"

namespace spritebake::characters {
namespace {

/// Levels. Colours this near are one shade with noise, even within a frame.
constexpr int same_shade = 12;
/// How far a colour strays between frames: this many levels, and this percentage of its luma.
constexpr int stray_levels = 24;
constexpr int stray_percent = 20;

/// A colour, or a cloud of them, and the frames that show it.
struct Cloud {
  Rgba color = clear_pixel;
  int pixels = 0;
  std::vector<bool> in_frame;

  bool can_take(const Cloud& other) const {
    const int apart = distance(color, other.color);
    if (color.a != other.color.a || apart > stray_levels + luma(color) * stray_percent / 100) return false;
    for (size_t i = 0; i < in_frame.size() && apart > same_shade; ++i) {
      if (in_frame[i] && other.in_frame[i]) return false;
    }
    return true;
  }
};

std::vector<Cloud> colors_by_use(std::span<const ItemFrame> frames, std::span<const Points> fixed) {
  std::map<Rgba, Cloud> uses;
  for (size_t i = 0; i < frames.size(); ++i) {
    for (const Point p : fixed[i]) {
      Cloud& use = uses[frames[i][p].fixed];
      use.color = frames[i][p].fixed;
      ++use.pixels;
      use.in_frame.resize(frames.size());
      use.in_frame[i] = true;
    }
  }
  std::vector<Cloud> colors;
  colors.reserve(uses.size());
  for (auto& [color, use] : uses) colors.push_back(std::move(use));
  std::ranges::stable_sort(colors, std::greater{}, &Cloud::pixels);
  return colors;
}

}  // namespace

void unify_fixed_colors(std::span<ItemFrame> frames) {
  std::vector<Points> fixed;
  for (const ItemFrame& frame : frames) {
    fixed.push_back(where(marked_points(frame), [&](Point p) { return frame[p].is_fixed(); }));
  }

  std::vector<Cloud> clouds;
  std::map<Rgba, Rgba> unified;
  for (const Cloud& use : colors_by_use(frames, fixed)) {
    Cloud* home = nullptr;
    for (Cloud& cloud : clouds) {
      const bool is_nearer =
          home == nullptr || squared_distance(cloud.color, use.color) < squared_distance(home->color, use.color);
      if (is_nearer && cloud.can_take(use)) home = &cloud;
    }
    if (home == nullptr) home = &clouds.emplace_back(use);
    for (size_t i = 0; i < frames.size(); ++i) home->in_frame[i] = home->in_frame[i] || use.in_frame[i];
    unified[use.color] = home->color;
  }

  for (size_t i = 0; i < frames.size(); ++i) {
    for (const Point p : fixed[i]) frames[i][p].fixed = unified.at(frames[i][p].fixed);
  }
}

}  // namespace spritebake::characters

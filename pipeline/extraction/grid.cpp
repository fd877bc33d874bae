#include "extraction/grid.hpp"

#include <algorithm>
#include <utility>

namespace spritebake::extraction {

Points visible_points(const Image& image) {
  Points points;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      if (image.at(x, y).a != 0) points.push_back({x, y});
    }
  }
  return points;
}

bool on_silhouette(const Image& image, Point p) {
  return count_near(p, sides, [&](Point q) { return pixel_at(image, q).a == 0; }) > 0;
}

std::vector<Points> groups_of(std::span<const Point> points, Size size, std::span<const Point> steps) {
  Grid<uint8_t> waiting(size);
  waiting.set(points, 1);
  const auto take = [&](Point p) { return waiting.contains(p) && std::exchange(waiting[p], 0) != 0; };

  std::vector<Points> groups;
  for (const Point p : points) {
    if (take(p)) groups.push_back(flood({p}, steps, [&](Point, Point to) { return take(to); }));
  }
  return groups;
}

Grid<uint8_t> within_reach(std::span<const Point> points, Size size, int reach) {
  Grid<uint8_t> reached(size);
  for (const Point p : points) {
    const int left = std::max(p.x - reach, 0);
    const int width = std::min(p.x + reach + 1, size.w) - left;
    for (int y = std::max(p.y - reach, 0); y < std::min(p.y + reach + 1, size.h); ++y) {
      std::fill_n(&reached[{left, y}], width, 1);
    }
  }
  return reached;
}

Points offsets_within(int reach) {
  Points offsets;
  for (int y = -reach; y <= reach; ++y) {
    for (int x = -reach; x <= reach; ++x) offsets.push_back({x, y});
  }
  std::ranges::stable_sort(offsets, {}, [](Point p) { return p.x * p.x + p.y * p.y; });
  return offsets;
}

}  // namespace spritebake::extraction

// A grid with one value per pixel, and the neighbourhood operations that the base split and the item extraction share.
#pragma once

#include <array>
#include <cassert>
#include <span>
#include <vector>

#include "image/image.hpp"

namespace spritebake::extraction {

using Points = std::vector<Point>;

constexpr std::array<Point, 4> sides{{{0, -1}, {-1, 0}, {1, 0}, {0, 1}}};
constexpr std::array<Point, 8> around{{{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}};

constexpr Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
constexpr Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }

template <class T>
class Grid {
 public:
  explicit Grid(Size size, T fill = {}) : size_(size), values_(size.count(), fill) {}

  Size size() const { return size_; }
  bool contains(Point p) const { return p.x >= 0 && p.y >= 0 && p.x < size_.w && p.y < size_.h; }
  T& operator[](Point p) { return values_[index(p)]; }
  const T& operator[](Point p) const { return values_[index(p)]; }
  /// Returns T{} for a point outside the grid.
  T get(Point p) const { return contains(p) ? values_[index(p)] : T{}; }

  void set(std::span<const Point> points, T value) {
    for (const Point p : points) (*this)[p] = value;
  }

 private:
  size_t index(Point p) const {
    assert(contains(p));
    return static_cast<size_t>(p.y) * static_cast<size_t>(size_.w) + static_cast<size_t>(p.x);
  }

  Size size_;
  std::vector<T> values_;
};

/// Returns a clear pixel for a point outside the image.
inline Rgba pixel_at(const Image& image, Point p) {
  return image.contains(p.x, p.y) ? image.at(p.x, p.y) : clear_pixel;
}

/// Returns the points that pass `test`, in their original order.
template <class Test>
Points where(std::span<const Point> points, Test test) {
  Points passed;
  for (const Point p : points) {
    if (test(p)) passed.push_back(p);
  }
  return passed;
}

/// Counts the neighbours of `centre`, at the offsets `steps`, that pass `test`. `test` may get points outside the
/// image.
template <class Test>
int count_near(Point centre, std::span<const Point> steps, Test test) {
  int count = 0;
  for (const Point step : steps) count += test(centre + step) ? 1 : 0;
  return count;
}

/// Flood-fills from `seeds` by the offsets `steps`. Returns the seeds, followed by each point for which `take(from,
/// to)` was true. `take` must refuse points outside the image and points that it has already taken.
template <class Take>
Points flood(Points seeds, std::span<const Point> steps, Take take) {
  for (size_t next = 0; next < seeds.size(); ++next) {
    const Point from = seeds[next];
    for (const Point step : steps) {
      if (take(from, from + step)) seeds.push_back(from + step);
    }
  }
  return seeds;
}

/// The pixels with any alpha, in reading order.
Points visible_points(const Image& image);
/// Whether the pixel shares a side with a clear pixel or with the image's edge.
bool on_silhouette(const Image& image, Point p);
/// Splits `points` into the components that `steps` connects. The components are ordered by their first points.
std::vector<Points> groups_of(std::span<const Point> points, Size size, std::span<const Point> steps);
/// Returns a mask that is non-zero within a Chebyshev distance of `reach` from any of `points`.
Grid<uint8_t> within_reach(std::span<const Point> points, Size size, int reach);
/// Returns every offset of up to `reach` along each axis. The shortest come first, so that a search prefers the
/// smallest shift.
Points offsets_within(int reach);

}  // namespace spritebake::extraction

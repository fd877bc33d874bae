// Polygons whose vertices are corners of pixels, and the three steps that make a mesh of them. All arithmetic is exact.
//
// A polygon is a list of rings that neither cross nor touch. Its inside is on the right of every edge, so the ring
// around a part runs clockwise on screen, and the ring around a hole runs the other way.
#pragma once

#include <algorithm>
#include <optional>

#include "shapes/mask.hpp"

namespace spritebake {

using Ring = std::vector<Point>;

/// Returns twice the signed area of the triangle. It is positive if `p` is to the right of the line from `a` to `b`.
inline int64_t side(Point a, Point b, Point p) {
  return int64_t{b.x - a.x} * (p.y - a.y) - int64_t{b.y - a.y} * (p.x - a.x);
}

inline int64_t squared_distance(Point a, Point b) {
  return int64_t{b.x - a.x} * (b.x - a.x) + int64_t{b.y - a.y} * (b.y - a.y);
}

/// Whether `p` lies on the edge from `a` to `b`, its ends included.
inline bool lies_on(Point a, Point b, Point p) {
  return side(a, b, p) == 0 && int64_t{p.x - a.x} * (p.x - b.x) + int64_t{p.y - a.y} * (p.y - b.y) <= 0;
}

/// Whether the edges ab and cd properly cross, so that each has its ends strictly on opposite sides of the other.
inline bool cross(Point a, Point b, Point c, Point d) {
  return side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0;
}

/// Returns twice the signed area of a ring. It is negative for a hole.
inline int64_t twice_the_area(std::span<const Point> ring) {
  int64_t sum = 0;
  for (size_t i = 2; i < ring.size(); ++i) sum += side(ring[0], ring[i - 1], ring[i]);
  return sum;
}

/// Calls visit(y, first, end) for each row that the edge spans, with the run of pixels whose interior it passes
/// through. A vertical edge passes between pixels, and gives empty runs. If a call returns false, this stops and
/// returns false.
template <class Visit>
bool for_each_row_of_edge(Point a, Point b, Visit visit) {
  if (a.y > b.y) std::swap(a, b);
  const int down = b.y - a.y;
  if (down == 0) return true;
  // The edge meets the top of a row at x + part / down.
  const int whole_step = (b.x - a.x) / down - ((b.x - a.x) % down < 0 ? 1 : 0);
  const int part_step = b.x - a.x - whole_step * down;
  for (int y = a.y, x = a.x, part = 0; y < b.y; ++y) {
    const int left = x;
    const int right = x + (part > 0 ? 1 : 0);
    part += part_step;
    x += whole_step + (part >= down ? 1 : 0);
    part -= part >= down ? down : 0;
    if (!visit(y, std::min(left, x), std::max(right, x + (part > 0 ? 1 : 0)))) return false;
  }
  return true;
}

/// Returns candidate polygons that cover the mask closely, with few enough vertices to simplify quickly. Each has fewer
/// parts than the one before, and the last has one part. `vertices` is the mesh's vertex limit. At least one pixel of
/// the mask must be set.
std::vector<std::vector<Ring>> trace(const Mask& mask, int vertices);

/// Reduces a polygon that covers the mask to at most `vertices` vertices, adding as little area as it can. It then goes
/// on removing vertices that save no more than `vertex_worth`, which is an area in half pixels. Returns nullopt if it
/// cannot get down to the limit.
std::optional<std::vector<Ring>> simplify(std::span<const Ring> rings, const Mask& mask, int vertices,
                                          int64_t vertex_worth);

/// Triangulates a polygon, and returns three indices for each triangle.
/// The indices number the vertices of all rings consecutively.
std::vector<uint16_t> triangulate(std::span<const Ring> rings);

}  // namespace spritebake

// Triangulates by clipping ears. Each hole is first joined to the ring around it by a cut that is walked both ways.
#include <numeric>

#include "shapes/rings.hpp"

namespace spritebake {
namespace {

/// A ring as vertex indices. A vertex at either end of a cut is listed twice.
using Path = std::vector<uint16_t>;

class Triangulator {
 public:
  explicit Triangulator(std::span<const Ring> rings) {
    for (const Ring& ring : rings) {
      Path& path = paths_.emplace_back(ring.size());
      std::iota(path.begin(), path.end(), static_cast<uint16_t>(points_.size()));
      points_.insert(points_.end(), ring.begin(), ring.end());
    }
  }

  std::vector<uint16_t> triangles() {
    for (size_t i = 0; i < paths_.size(); ++i) {
      // A hole may be joined to another hole. That one comes later in the list, and is then joined in its turn.
      if (is_hole(paths_[i])) join_to_another(i);
    }
    std::vector<uint16_t> all;
    all.reserve(3 * (points_.size() + 2 * paths_.size()));
    for (Path& path : paths_) {
      while (path.size() >= 3) clip_an_ear(path, all);
    }
    return all;
  }

 private:
  /// `index` may be past the end, by less than the path's length.
  Point at(const Path& path, size_t index) const {
    return points_[path[index - (index >= path.size() ? path.size() : 0)]];
  }
  Point before(const Path& path, size_t index) const { return at(path, index + path.size() - 1); }

  bool is_hole(const Path& path) const {
    int64_t area = 0;
    for (size_t i = 2; i < path.size(); ++i) area += side(at(path, 0), at(path, i - 1), at(path, i));
    return area < 0;
  }

  /// Whether the segment from a vertex to `p` leaves the vertex into the polygon's interior.
  bool faces(const Path& path, size_t index, Point p) const {
    const Point a = before(path, index);
    const Point b = at(path, index);
    const Point c = at(path, index + 1);
    return side(a, b, c) > 0 ? side(a, b, p) > 0 && side(b, c, p) > 0 : side(a, b, p) > 0 || side(b, c, p) > 0;
  }

  bool is_free(Point a, Point b) const {
    for (const Path& path : paths_) {
      for (size_t i = 0; i < path.size(); ++i) {
        const Point s = at(path, i);
        if ((s != a && s != b && lies_on(a, b, s)) || cross(a, b, s, at(path, i + 1))) return false;
      }
    }
    return true;
  }

  /// Finds the shortest cut from a hole to another path, and splices the hole into that path along the cut.
  void join_to_another(size_t index) {
    Path& hole = paths_[index];
    int64_t shortest = INT64_MAX;
    Path* host = nullptr;
    size_t from = 0;
    size_t to = 0;
    for (Path& path : paths_) {
      for (size_t j = 0; j < path.size() && &path != &hole; ++j) {
        for (size_t i = 0; i < hole.size(); ++i) {
          const Point a = at(hole, i);
          const Point b = at(path, j);
          if (squared_distance(a, b) >= shortest || !faces(hole, i, b) || !faces(path, j, a) || !is_free(a, b))
            continue;
          shortest = squared_distance(a, b);
          host = &path;
          from = i;
          to = j;
        }
      }
    }
    assert(host != nullptr);
    std::ranges::rotate(hole, hole.begin() + static_cast<ptrdiff_t>(from));
    hole.insert(hole.end(), {hole.front(), (*host)[to]});
    host->insert(host->begin() + static_cast<ptrdiff_t>(to) + 1, hole.begin(), hole.end());
    hole.clear();
  }

  bool is_ear(const Path& path, Point a, Point b, Point c) const {
    return side(a, b, c) > 0 && std::ranges::none_of(path, [&](uint16_t vertex) {
             const Point p = points_[vertex];
             return side(c, a, p) >= 0 && side(a, b, p) >= 0 && side(b, c, p) >= 0 && p != a && p != b && p != c;
           });
  }

  /// Clips the ear with the shortest base, since long thin triangles are slow to draw.
  void clip_an_ear(Path& path, std::vector<uint16_t>& triangles) const {
    int64_t shortest = INT64_MAX;
    size_t tip = 0;
    for (size_t i = 0; i < path.size(); ++i) {
      const Point a = before(path, i);
      const Point c = at(path, i + 1);
      if (squared_distance(a, c) >= shortest || !is_ear(path, a, at(path, i), c)) continue;
      shortest = squared_distance(a, c);
      tip = i;
    }
    assert(shortest != INT64_MAX);
    triangles.insert(triangles.end(),
                     {path[(tip + path.size() - 1) % path.size()], path[tip], path[(tip + 1) % path.size()]});
    path.erase(path.begin() + static_cast<ptrdiff_t>(tip));
  }

  std::vector<Point> points_;
  std::vector<Path> paths_;
};

}  // namespace

std::vector<uint16_t> triangulate(std::span<const Ring> rings) { return Triangulator(rings).triangles(); }

}  // namespace spritebake

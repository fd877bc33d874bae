#include "shapes/mesh.hpp"

#include <climits>
#include <map>
#include <set>
#include <utility>

#include "shapes/rings.hpp"

namespace spritebake {

Mesh box_mesh(Size size) { return {{{0, 0}, {size.w, 0}, {size.w, size.h}, {0, size.h}}, {0, 1, 2, 0, 2, 3}}; }

Mesh cover(const Mask& mask, int vertices) {
  Mesh box = box_mesh(mask.size());
  if (std::ranges::all_of(mask.words(), [](uint64_t bits) { return bits == 0; })) return box;

  // A vertex is worth keeping only if it saves this much area, in half pixels.
  // The threshold falls as the vertex limit rises, since a higher limit shows that the user cares more about area.
  const int64_t worth = std::max<int64_t>(2, twice_the_area(box.vertices) / (int64_t{32} * vertices));
  const auto cost_of = [&](std::span<const Ring> rings) {
    int64_t cost = 0;
    for (const Ring& ring : rings) cost += twice_the_area(ring) + worth * std::ssize(ring);
    return cost;
  };
  std::vector<Ring> best = {box.vertices};
  for (const std::vector<Ring>& traced : trace(mask, vertices)) {
    std::optional<std::vector<Ring>> rings = simplify(traced, mask, vertices, worth);
    if (rings && cost_of(*rings) < cost_of(best)) best = std::move(*rings);
  }
  if (best.front() == box.vertices && best.size() == 1) return box;

  Mesh mesh{.triangles = triangulate(best)};
  for (const Ring& ring : best) mesh.vertices.insert(mesh.vertices.end(), ring.begin(), ring.end());
  return mesh;
}

uint64_t twice_the_area(const Mesh& mesh) {
  int64_t sum = 0;
  const auto corner = [&](size_t i) { return mesh.vertices[mesh.triangles[i]]; };
  for (size_t i = 0; i < mesh.triangles.size(); i += 3) sum += side(corner(i), corner(i + 1), corner(i + 2));
  return static_cast<uint64_t>(sum);
}

Mask pixels_under(const Mesh& mesh, Size size) {
  Mask mask(size);
  std::vector<std::pair<int, int>> rows(static_cast<size_t>(size.h), {INT_MAX, 0});
  for (size_t i = 0; i < mesh.triangles.size(); i += 3) {
    const auto corner = [&](size_t which) { return mesh.vertices[mesh.triangles[i + which % 3]]; };
    for (size_t edge = 0; edge < 3; ++edge) {
      for_each_row_of_edge(corner(edge), corner(edge + 1), [&](int y, int first, int end) {
        std::pair<int, int>& row = rows[static_cast<size_t>(y)];
        row = {std::min(row.first, first), std::max(row.second, end)};
        return true;
      });
    }
    const auto [top, bottom] = std::minmax({corner(0).y, corner(1).y, corner(2).y});
    for (int y = top; y < bottom; ++y) {
      const auto [first, end] = std::exchange(rows[static_cast<size_t>(y)], {INT_MAX, 0});
      mask.fill(y, first, end);
    }
  }
  return mask;
}

std::vector<std::vector<Point>> outlines_of(const Mesh& mesh) {
  // An edge that two triangles share occurs once in each direction. An outline edge occurs in only one direction.
  std::set<std::pair<uint16_t, uint16_t>> edges;
  for (size_t i = 0; i < mesh.triangles.size(); ++i) {
    const uint16_t from = mesh.triangles[i];
    const uint16_t to = mesh.triangles[i % 3 == 2 ? i - 2 : i + 1];
    if (edges.erase({to, from}) == 0) edges.emplace(from, to);
  }
  std::map<uint16_t, uint16_t> next(edges.begin(), edges.end());
  std::vector<Ring> rings;
  while (!next.empty()) {
    Ring& ring = rings.emplace_back();
    for (auto edge = next.extract(next.begin()); edge; edge = next.extract(edge.mapped()))
      ring.push_back(mesh.vertices[edge.key()]);
  }
  return rings;
}

}  // namespace spritebake

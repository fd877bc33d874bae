// Triangles that cover a sprite's visible pixels and little else.
#pragma once

#include <memory>

#include "shapes/mask.hpp"

namespace spritebake {

constexpr int least_mesh_vertices = 4;
constexpr int most_mesh_vertices = 256;

struct Mesh {
  /// The vertices lie on pixel corners.
  std::vector<Point> vertices;
  /// Three indices for each triangle. Triangles run clockwise on screen, and do not overlap.
  std::vector<uint16_t> triangles;

  bool operator==(const Mesh&) const = default;
};

using SharedMesh = std::shared_ptr<const Mesh>;

Mesh box_mesh(Size size);

/// Returns a mesh of at most `vertices` vertices that covers the whole square of each set pixel, and stays within the
/// mask's rectangle. If no pixel is set, the mesh is that rectangle. The time is bounded by the mask's area, however
/// noisy the mask is.
Mesh cover(const Mask& mask, int vertices);

uint64_t twice_the_area(const Mesh& mesh);

/// Returns the pixels that the mesh covers wholly or partly. The mesh must lie within `size`.
Mask pixels_under(const Mesh& mesh, Size size);

/// Returns the mesh's outlines: one closed path around each connected part, and one around each hole.
std::vector<std::vector<Point>> outlines_of(const Mesh& mesh);

}  // namespace spritebake

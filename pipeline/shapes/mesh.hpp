// Triangles that cover a sprite's visible pixels and little else.
#pragma once

#include <memory>

#include "shapes/mask.hpp"

namespace spritebake {

constexpr int least_mesh_vertices = 4;
constexpr int most_mesh_vertices = 256;

struct Mesh {
  /// Corners of pixels.
  std::vector<Point> vertices;
  /// Three indices for each triangle. Triangles run clockwise on screen, and do not overlap.
  std::vector<uint16_t> triangles;

  bool operator==(const Mesh&) const = default;
};

using SharedMesh = std::shared_ptr<const Mesh>;

Mesh box_mesh(Size size);

/// A mesh of at most `vertices` that lies within the mask, and covers the whole square of each set pixel. If no pixel
/// is set, it is the box. The time is bounded by the mask's area, however noisy it is.
Mesh cover(const Mask& mask, int vertices);

uint64_t twice_the_area(const Mesh& mesh);

/// The pixels of which the mesh covers any part. It lies within `size`.
Mask pixels_under(const Mesh& mesh, Size size);

/// The closed path around each part and each hole.
std::vector<std::vector<Point>> outlines_of(const Mesh& mesh);

}  // namespace spritebake

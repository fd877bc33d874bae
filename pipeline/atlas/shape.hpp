// A sprite's mesh, and what nesting needs to know of its pixels.
#pragma once

#include "image/patch.hpp"
#include "shapes/mesh.hpp"

namespace spritebake {

/// Both count from the corner of the sprite's stored box.
struct Shape {
  Mesh mesh;
  /// It has no size unless the atlas nests.
  Mask visible;
  /// Of both. A repaint that keeps every pixel visible or clear keeps it.
  Digest digest;

  bool nests() const { return visible.size() != Size{}; }
};

using SharedShape = std::shared_ptr<const Shape>;

/// All that a shape depends on besides the sprite's visible pixels.
struct ShapeRequest {
  /// The stored box, from the corner of the visible one.
  Rect stored;
  /// The most that the mesh may have, or 0 if it is the box.
  int vertices = 0;
  /// How many clear pixels the mesh keeps around the visible ones.
  int margin = 0;
  /// 0 or 1. It is no bool, so that the struct has no padding to hash.
  int nests = 0;
};

/// The shape of these trimmed pixels, in its stored form.
std::string find_shape(const Image& pixels, const ShapeRequest& request);

/// Null is stored as no bytes.
std::string encode_shape(const SharedShape& shape);
SharedShape decode_shape(std::string_view bytes);

}  // namespace spritebake

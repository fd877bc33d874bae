// A sprite's mesh, and what nesting needs to know of its pixels.
#pragma once

#include "image/patch.hpp"
#include "shapes/mesh.hpp"

namespace spritebake {

/// The mesh and the mask are both relative to the top left corner of the sprite's stored box.
struct Shape {
  Mesh mesh;
  /// The mask of the visible pixels. It is 0x0 unless the atlas nests.
  Mask visible;
  /// A digest of the mesh and the mask. A repaint changes it only if it changes which pixels are visible.
  Digest digest;

  bool nests() const { return visible.size() != Size{}; }
};

using SharedShape = std::shared_ptr<const Shape>;

/// All that a shape depends on besides the sprite's visible pixels.
struct ShapeRequest {
  /// The stored box, relative to the top left corner of the visible box.
  Rect stored;
  /// The most vertices that the mesh may have, or 0 to use the stored box as the mesh.
  int vertices = 0;
  /// How many clear pixels the mesh keeps around the visible ones.
  int margin = 0;
  /// 0 or 1. It is an int because a bool would give the struct padding bytes, and the struct is hashed.
  int nests = 0;
};

/// Computes the shape of a sprite from its trimmed pixels, and returns it serialised for `decode_shape`.
std::string find_shape(const Image& pixels, const ShapeRequest& request);

/// Serialises a shape. A null shape becomes an empty string.
std::string encode_shape(const SharedShape& shape);
SharedShape decode_shape(std::string_view bytes);

}  // namespace spritebake

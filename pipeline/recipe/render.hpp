// Turns a recipe into pixels.
#pragma once

#include "image/patch.hpp"
#include "recipe/recipe.hpp"

namespace spritebake {

/// Where the renderer gets the pixels of a recipe's leaves. It must be safe from any thread.
class PixelSource {
 public:
  virtual ~PixelSource() = default;

  virtual SharedPatch cell(const Digest& key, const node::Cell& cell) = 0;
  virtual SharedPatch job_image(const node::JobImage& image) = 0;

  virtual SharedPatch drawing(const Node& recipe, const node::Drawn& leaf) {
    return share(trim((*leaf.paint)(recipe.size)));
  }

  /// Subtrees that several recipes share are offered to `keep`, and asked for again by `kept`, which may return null.
  virtual SharedPatch kept(const Digest& key) = 0;
  virtual void keep(const Digest& key, SharedPatch pixels) = 0;
};

/// The result is not trimmed, and may have colour under alpha 0.
SharedPatch render(const Node& recipe, PixelSource& leaves);

}  // namespace spritebake

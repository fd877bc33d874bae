// Draws the layers of a painting program's file: groups, opacity, masks, clipping and blend modes.
//
// The blending is that of the W3C's "Compositing and Blending", which Photoshop and OpenRaster share.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "documents/document.hpp"
#include "documents/mixing.hpp"

namespace spritebake {

/// How one of an outline's layers is drawn.
struct StackLayer {
  MixMode mode = MixMode::normal;
  uint8_t opacity = 255;
  /// Whether this is a pass-through group, whose layers blend directly onto what lies below the group.
  bool passes_through = false;
  /// Whether the layer is clipped: it shows only inside the nearest unclipped layer below it.
  bool is_clipped = false;
  /// Whether the layer changes only the colours of the backdrop, and keeps the backdrop's alpha.
  bool keeps_alpha = false;
  /// Where the layer's pixels lie on the canvas. A group has no pixels.
  Rect box;
  /// Decodes the pixels of `box`.
  std::function<Image()> pixels;
  /// Multiplies the alpha of `image`, which lies at `at` on the canvas, by the layer's mask. Empty if there is no mask.
  std::function<void(Image& image, Point at)> mask;
  /// Why we cannot draw the layer, as in "is an adjustment layer". Empty if we can.
  std::string obstacle;
};

/// A layered file with one frame. It may also store a merged image of its visible layers.
class Painting : public Document {
 public:
  void draw(const std::vector<bool>& layers, const FrameSink& sink) final;
  void draw_parts(const std::vector<bool>& layers, const std::function<void(Patch)>& sink) final;

 protected:
  /// Adds a layer to the outline, and returns its index. Throws an Error past the limits.
  size_t add_layer(DocumentLayer layer);

  /// The merged image that the file stores, or nullopt if it has none.
  virtual std::optional<Image> stored_picture() = 0;
  /// How to draw each layer, in the order of the outline's layers.
  virtual std::span<const StackLayer> stack() = 0;

 private:
  Patch picture_of(const std::vector<bool>& layers);
};

}  // namespace spritebake

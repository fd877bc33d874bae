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
  /// A group whose layers blend straight onto what lies below it.
  bool passes_through = false;
  /// It shows only inside the nearest layer below it that is not clipped.
  bool is_clipped = false;
  /// It changes the colours of what lies below it, and not the alpha.
  bool keeps_alpha = false;
  /// Where its pixels lie on the canvas. A group has none.
  Rect box;
  /// Decodes the pixels of `box`.
  std::function<Image()> pixels;
  /// Fades an image that lies at `at` on the canvas. Empty if the layer has no mask.
  std::function<void(Image& image, Point at)> mask;
  /// Why we cannot draw it, as in "is an adjustment layer". Empty if we can.
  std::string obstacle;
};

/// A file that has one frame, and may store the picture of its visible layers.
class Painting : public Document {
 public:
  void draw(const std::vector<bool>& layers, const FrameSink& sink) final;
  void draw_parts(const std::vector<bool>& layers, const std::function<void(Patch)>& sink) final;

 protected:
  /// Adds a layer to the outline, and returns its index. Throws an Error past the limits.
  size_t add_layer(DocumentLayer layer);

  /// Nothing if the file has none.
  virtual std::optional<Image> stored_picture() = 0;
  /// One for each of the outline's layers.
  virtual std::span<const StackLayer> stack() = 0;

 private:
  Patch picture_of(const std::vector<bool>& layers);
};

}  // namespace spritebake

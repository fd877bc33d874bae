// Animated lossless WebP files, in the extended RIFF container.
#pragma once

#include <string>

#include "image/image.hpp"

namespace spritebake {

/// An animation that loops for ever. Each frame is encoded as it is added, and replaces the whole canvas.
class WebpAnimation {
 public:
  /// Throws an Error, with no position, if the format cannot hold frames of this size.
  explicit WebpAnimation(Size size);

  /// The frame has the animation's size, and lasts less than 2^24 milliseconds.
  void add(const Image& frame, int ms);
  /// Needs at least one frame.
  std::string file() const;

 private:
  Size size_;
  std::string frames_;
};

/// Throws an Error, with no position, if a picture of this size cannot be a WebP file.
void check_webp_size(Size size);

}  // namespace spritebake

// An atlas's sprites on one picture, in order of name, each above the end of its name.
#pragma once

#include "atlas/manifest.hpp"

namespace spritebake {

class ContactSheet {
 public:
  /// The manifest outlives it.
  explicit ContactSheet(const Manifest& manifest);

  /// A sprite larger than nine in ten is shrunk to fit. Past the sheet's last row, it is left out.
  void draw(size_t index, const Patch& pixels);
  const Image& image() const { return image_; }

 private:
  const Manifest& manifest_;
  Size room_;
  Size cell_;
  int columns_ = 1;
  size_t shown_ = 0;
  Image image_;
};

}  // namespace spritebake

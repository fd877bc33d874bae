// An atlas's sprites on one picture, in the natural order of their names, each above the end of its name.
#pragma once

#include "atlas/manifest.hpp"
#include "cache/pixel_store.hpp"

namespace spritebake {

class ContactSheet {
 public:
  /// The manifest outlives it.
  ContactSheet(const Manifest& manifest, Disk& disk);

  /// A sprite larger than nine in ten is shrunk to fit. Past the sheet's last row, it is left out.
  void add(size_t index, const Patch& pixels);
  /// The file. It is drawn a row of sprites at a time, since the whole picture can take 256 MiB.
  std::string png();

 private:
  /// Into a row of sprites.
  void draw(size_t index, int column, Image& row);

  const Manifest& manifest_;
  Size room_;
  Size cell_;
  int columns_ = 1;
  int rows_ = 1;
  /// The indices of the sprites that are shown, in reading order, and whether each sprite is.
  std::vector<size_t> order_;
  std::vector<bool> is_shown_;
  /// The sprites as they are shown.
  StoredPixels fitted_;
};

}  // namespace spritebake

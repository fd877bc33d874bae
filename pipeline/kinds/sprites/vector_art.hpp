// SVG files, which the program resvg draws.
#pragma once

#include "kinds/sprites/art_file.hpp"

namespace spritebake {

/// An SVG file with all that its picture depends on. It holds no reference to the rule or to its sources.
class VectorArt {
 public:
  /// Reads the file, its linked images and, if it has text, its fonts. Throws an Error that names the file.
  VectorArt(const ArtFile& file, Sources& sources);

  const Digest& key() const { return key_; }
  /// Opens the picture as a document, at its own size.
  std::unique_ptr<Document> open() const;
  /// Returns the picture as a recipe that is rasterised again when it is scaled.
  Recipe drawing() const;

 private:
  struct Drawer;
  class Picture;

  std::shared_ptr<const Drawer> drawer_;
  Digest key_;
};

}  // namespace spritebake

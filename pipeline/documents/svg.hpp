// Prepares an SVG file for the program resvg, so that the rendered image depends only on files that a bake tracks.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "image/image.hpp"

namespace spritebake {

/// The text of an SVG file, with its linked images embedded.
struct Svg {
  /// In whole pixels.
  Size size;
  bool has_text = false;
  /// The text before and after the place of the root's width and height.
  std::string head;
  std::string tail;

  /// Returns the SVG text with `wanted` as its width and height.
  std::string text_at(Size wanted) const;
};

/// Returns the bytes of a linked image, given its path relative to the SVG file's folder.
/// Throws an Error if the image may not be read.
using LinkedImages = std::function<std::string(const std::string& path)>;

/// The bytes may be compressed, as those of an .svgz file are. Throws an Error, with no position, for a file that is
/// damaged, that has no size, or that depends on any external file other than an image.
Svg read_svg(std::string_view bytes, const LinkedImages& linked);

}  // namespace spritebake

// Gets an SVG file ready for the program resvg, so that its picture depends on nothing that a bake does not track.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "image/image.hpp"

namespace spritebake {

/// It holds the file's text with its linked images built in.
struct Svg {
  /// In whole pixels.
  Size size;
  bool has_text = false;
  /// The text before and after the place of the root's width and height.
  std::string head;
  std::string tail;

  /// The file, stretched to that size.
  std::string text_at(Size wanted) const;
};

/// Gives the bytes of a linked image, by its path from the SVG file's folder. It throws an Error if it may not be read.
using LinkedImages = std::function<std::string(const std::string& path)>;

/// The bytes may be compressed, as those of an .svgz file are. Throws an Error, with no position, for a file that is
/// damaged, that has no size, or that needs anything but linked images.
Svg read_svg(std::string_view bytes, const LinkedImages& linked);

}  // namespace spritebake

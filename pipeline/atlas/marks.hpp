// Named boxes and points on a sprite, such as where it can be hit and where its hand is.
#pragma once

#include <map>
#include <string>

#include "base/json.hpp"
#include "base/json_writer.hpp"
#include "image/image.hpp"

namespace spritebake {

/// Coordinates are in pixels from the untrimmed sprite's top left corner. A mark may lie outside the sprite.
struct Marks {
  std::map<std::string, Rect> boxes;
  std::map<std::string, Point> points;

  bool operator==(const Marks&) const = default;
  bool empty() const { return boxes.empty() && points.empty(); }

  /// Adds the marks of `other`. Each replaces any mark here that has the same name.
  void add(const Marks& other);

  Marks moved(Point by) const;
  /// Returns the marks for the horizontal mirror image of a sprite of this width.
  Marks mirrored(int width) const;
  /// Returns the marks for a sprite that is stretched from one size to another. A box stays at least 1x1.
  Marks stretched(Size from, Size to) const;
};

/// Reads the keys "boxes" and "points" of an object in a rule or a manifest.
/// No number's magnitude may exceed `farthest`.
Marks read_marks(const Json& object, int farthest);

/// Adds "boxes" and "points" to the open object. An empty one is left out.
void write_marks(JsonWriter& json, const Marks& marks);

void put_marks(ByteWriter& out, const Marks& marks);
Marks get_marks(ByteReader& in);

}  // namespace spritebake

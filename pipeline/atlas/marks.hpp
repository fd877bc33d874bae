// Named boxes and points on a sprite, such as where it can be hit and where its hand is.
#pragma once

#include <map>
#include <string>

#include "base/json.hpp"
#include "base/json_writer.hpp"
#include "image/image.hpp"

namespace spritebake {

/// In pixels of the untrimmed sprite, from its top left corner. They may lie outside it.
struct Marks {
  std::map<std::string, Rect> boxes;
  std::map<std::string, Point> points;

  bool operator==(const Marks&) const = default;
  bool empty() const { return boxes.empty() && points.empty(); }

  /// Each of the other's replaces one of its name.
  void add(const Marks& other);

  Marks moved(Point by) const;
  /// For the mirror image of a sprite of this width.
  Marks mirrored(int width) const;
  /// For a sprite that is stretched from one size to another. A box keeps at least one pixel.
  Marks stretched(Size from, Size to) const;
};

/// The keys "boxes" and "points" of an object, as a rule and a manifest have them. No number is beyond `farthest`.
Marks read_marks(const Json& object, int farthest);

/// Adds those keys to the open object, unless they would be empty.
void write_marks(JsonWriter& json, const Marks& marks);

void put_marks(ByteWriter& out, const Marks& marks);
Marks get_marks(ByteReader& in);

}  // namespace spritebake

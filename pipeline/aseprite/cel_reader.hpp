// The pixels of cels, whatever the file's colour depth and whether they are images or tilemaps.
#pragma once

#include "aseprite/document.hpp"

namespace spritebake::aseprite {

/// Every call throws an Error, with no position, for data that is damaged or past a limit.
class CelReader {
 public:
  explicit CelReader(const Document& document) : document_(document) {}

  /// The part of the canvas that the cel covers.
  Rect box_of(const Cel& cel) const;
  /// The pixels of that part.
  Image read(const Cel& cel, const Palette& palette);

 private:
  const Tileset& tileset_of(const Cel& cel) const;
  std::string_view tiles_of(const Tileset& tileset);
  Image read_tilemap(const Cel& cel, const Palette& palette);

  const Document& document_;
  std::map<const Tileset*, std::string> tiles_;
  size_t tile_pixels_ = 0;
};

}  // namespace spritebake::aseprite

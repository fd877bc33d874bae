#include "aseprite/cel_reader.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <cstring>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace spritebake::aseprite {
namespace {

/// Deflate needs two bits for a run of 258 bytes.
constexpr size_t best_deflate_ratio = 1032;

void check_held_pixels(size_t count, std::string_view what) {
  if (count <= limits::image_pixels) return;
  throw Error({}, fmt::format("{} past the limit of {}", what, count_of(limits::image_pixels, "pixel")),
              "crop the sprite in Aseprite, or split it into several files");
}

std::string unpack(const StoredGrid& grid) {
  check_held_pixels(grid.size.area(), "a cel is");
  const size_t size = grid.size.area() * grid.item_bytes;
  if (size > grid.bytes.size() * (grid.compressed ? best_deflate_ratio : 1)) {
    throw damaged("an image has fewer pixels than it claims");
  }
  if (!grid.compressed || size == 0) return std::string(grid.bytes.substr(0, size));
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  std::string bytes(size, '\0');
  if (libdeflate_zlib_decompress(inflater.get(), grid.bytes.data(), grid.bytes.size(), bytes.data(), size, nullptr) !=
      LIBDEFLATE_SUCCESS) {
    throw damaged("an image's pixels cannot be decompressed");
  }
  return bytes;
}

size_t place_of(int x, int y, Size size) { return Size{size.w, y}.area() + static_cast<size_t>(x); }

Rgba color_at(std::string_view pixels, size_t place, Depth depth, const Palette& palette) {
  const auto byte = [&](size_t i) { return static_cast<uint8_t>(pixels[place * static_cast<size_t>(depth) + i]); };
  if (depth == Depth::indexed) return palette[byte(0)];
  if (depth == Depth::grey) return {byte(0), byte(0), byte(0), byte(1)};
  return {byte(0), byte(1), byte(2), byte(3)};
}

/// Where in a tile a pixel of the map comes from. A tile that is not square may have no such pixel.
std::optional<Point> unflipped(Point at, Size tile, uint32_t number, const TileBits& bits) {
  if ((number & bits.flip_x) != 0) at.x = tile.w - 1 - at.x;
  if ((number & bits.flip_y) != 0) at.y = tile.h - 1 - at.y;
  if ((number & bits.flip_diagonal) != 0) std::swap(at.x, at.y);
  if (at.x >= tile.w || at.y >= tile.h) return std::nullopt;
  return at;
}

}  // namespace

const Tileset& CelReader::tileset_of(const Cel& cel) const {
  const Layer& layer = document_.layers[cel.layer];
  const auto found = document_.tilesets.find(layer.tileset);
  if (found == document_.tilesets.end()) {
    throw damaged(fmt::format("the layer {} has no tileset", in_quotes(layer.name)));
  }
  if (!found->second.strip) {
    throw Error({}, fmt::format("the tiles of the layer {} are in another file", in_quotes(layer.name)),
                "keep the tileset in this file, or convert the tilemap to a plain layer");
  }
  return found->second;
}

std::string_view CelReader::tiles_of(const Tileset& tileset) {
  if (!tiles_.contains(&tileset)) {
    tile_pixels_ += tileset.strip->size.area();
    check_held_pixels(tile_pixels_, "the tilesets are");
    tiles_[&tileset] = unpack(*tileset.strip);
  }
  return tiles_[&tileset];
}

Rect CelReader::box_of(const Cel& cel) const {
  // A tile's side is within the limit for images, so the products fit.
  const Size unit = cel.tile_bits ? tileset_of(cel).tile : Size{1, 1};
  return intersect(rect_of({cel.grid.size.w * unit.w, cel.grid.size.h * unit.h}, cel.at), rect_of(document_.size));
}

Image CelReader::read(const Cel& cel, const Palette& palette) {
  Palette colors = palette;
  if (!document_.layers[cel.layer].background) colors[document_.clear_index] = clear_pixel;
  if (cel.tile_bits) return read_tilemap(cel, colors);
  const std::string pixels = unpack(cel.grid);
  const Rect part = box_of(cel).moved({-cel.at.x, -cel.at.y});
  Image image = Image::uninitialised(part.size());
  for (int y = 0; y < part.h; ++y) {
    size_t place = place_of(part.x, part.y + y, cel.grid.size);
    for (Rgba& pixel : image.row(y)) pixel = color_at(pixels, place++, document_.depth, colors);
  }
  return image;
}

Image CelReader::read_tilemap(const Cel& cel, const Palette& palette) {
  const Tileset& tileset = tileset_of(cel);
  const Size tile = tileset.tile;
  const size_t count = tileset.strip->size.area() / tile.area();
  const std::string_view tiles = tiles_of(tileset);
  const std::string numbers = unpack(cel.grid);
  const Rect part = box_of(cel).moved({-cel.at.x, -cel.at.y});
  Image image(part.size());
  for (int y = part.y; y < part.bottom(); ++y) {
    for (int x = part.x; x < part.right(); ++x) {
      uint32_t number = 0;
      std::memcpy(&number, &numbers[place_of(x / tile.w, y / tile.h, cel.grid.size) * cel.grid.item_bytes],
                  cel.grid.item_bytes);
      // A map may name a tile that was deleted since, which the editor shows as none.
      const size_t index = number & cel.tile_bits->tile;
      if (index >= count || (index == 0 && tileset.zero_is_empty)) continue;
      const std::optional<Point> from = unflipped({x % tile.w, y % tile.h}, tile, number, *cel.tile_bits);
      if (!from) continue;
      image.at(x - part.x, y - part.y) =
          color_at(tiles, index * tile.area() + place_of(from->x, from->y, tile), document_.depth, palette);
    }
  }
  return image;
}

}  // namespace spritebake::aseprite

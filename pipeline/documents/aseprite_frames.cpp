// Flattens a document's layers into one picture a frame.

#include <algorithm>
#include <cstring>
#include <map>
#include <tuple>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "codecs/inflate.hpp"
#include "documents/aseprite_file.hpp"

namespace spritebake::aseprite {
namespace {

// CelReader decodes the pixels of image cels and tilemap cels, at any colour depth.

/// Every call throws an Error, with no position, for data that is damaged or past a limit.
class CelReader {
 public:
  explicit CelReader(const File& document) : document_(document) {}

  /// The part of the canvas that the cel covers.
  Rect box_of(const Cel& cel) const;
  /// Decodes the cel's pixels inside `box_of(cel)`.
  Image read(const Cel& cel, const Palette& palette);

 private:
  const Tileset& tileset_of(const Cel& cel) const;
  std::string_view tiles_of(const Tileset& tileset);
  Image read_tilemap(const Cel& cel, const Palette& palette);

  const File& document_;
  std::map<const Tileset*, std::string> tiles_;
  uint64_t tile_pixels_ = 0;
};

void check_held_pixels(uint64_t count, std::string_view what) {
  if (count <= limits::image_pixels) return;
  throw Error({}, fmt::format("{} past the limit of {}", what, count_of(limits::image_pixels, "pixel")),
              "crop the sprite in Aseprite, or split it into several files");
}

std::string unpack(const StoredGrid& grid) {
  check_held_pixels(grid.size.area(), "a cel is");
  const size_t size = grid.size.count() * grid.item_bytes;
  if (size > grid.bytes.size() * (grid.compressed ? best_deflate_ratio : 1)) {
    throw damaged("an image has fewer pixels than it claims");
  }
  if (!grid.compressed || size == 0) return std::string(grid.bytes.substr(0, size));
  std::string bytes(size, '\0');
  if (inflate_into(std::as_writable_bytes(std::span(bytes)), grid.bytes) != size) {
    throw damaged("an image's pixels cannot be decompressed");
  }
  return bytes;
}

size_t place_of(int x, int y, Size size) { return Size{size.w, y}.count() + static_cast<size_t>(x); }

Rgba color_at(std::string_view pixels, size_t place, Depth depth, const Palette& palette) {
  const auto byte = [&](size_t i) { return static_cast<uint8_t>(pixels[place * static_cast<size_t>(depth) + i]); };
  if (depth == Depth::indexed) return palette[byte(0)];
  if (depth == Depth::grey) return {byte(0), byte(0), byte(0), byte(1)};
  return {byte(0), byte(1), byte(2), byte(3)};
}

/// Maps a position in a tilemap's cell to the pixel of the tile, undoing the flips in `number`.
/// Returns nullopt if a diagonal flip of a tile that is not square puts the position outside the tile.
std::optional<Point> unflipped(Point at, Size tile, uint32_t number, const TileBits& bits) {
  if ((number & bits.flip_x) != 0) at.x = tile.w - 1 - at.x;
  if ((number & bits.flip_y) != 0) at.y = tile.h - 1 - at.y;
  if ((number & bits.flip_diagonal) != 0) std::swap(at.x, at.y);
  if (at.x >= tile.w || at.y >= tile.h) return std::nullopt;
  return at;
}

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
  // A tile's side is within the limit for images, so these products fit in an int.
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
  const size_t count = tileset.strip->size.count() / tile.count();
  const std::string_view tiles = tiles_of(tileset);
  const std::string numbers = unpack(cel.grid);
  const Rect part = box_of(cel).moved({-cel.at.x, -cel.at.y});
  Image image(part.size());
  for (int y = part.y; y < part.bottom(); ++y) {
    for (int x = part.x; x < part.right(); ++x) {
      uint32_t number = 0;
      std::memcpy(&number, &numbers[place_of(x / tile.w, y / tile.h, cel.grid.size) * cel.grid.item_bytes],
                  cel.grid.item_bytes);
      // A tilemap may refer to a tile that has been deleted. The editor shows that cell as empty.
      const size_t index = number & cel.tile_bits->tile;
      if (index >= count || (index == 0 && tileset.zero_is_empty)) continue;
      const std::optional<Point> from = unflipped({x % tile.w, y % tile.h}, tile, number, *cel.tile_bits);
      if (!from) continue;
      image.at(x - part.x, y - part.y) =
          color_at(tiles, index * tile.count() + place_of(from->x, from->y, tile), document_.depth, palette);
    }
  }
  return image;
}

constexpr size_t most_canvas_pixels = size_t{1} << 28;
/// A linked cel takes 24 bytes of the file and may cover the canvas, so the file's size does not bound the work.
constexpr size_t most_drawn_pixels = size_t{1} << 31;

/// One thing to draw: a cel, or a group that is composited separately.
struct Step {
  size_t layer = 0;
  /// Null for a group.
  const Cel* cel = nullptr;
  std::vector<Step> inside;
};

/// Steps are drawn in the order of these keys. The Background layer is first whatever the z-indices say.
///
/// A z-index moves a cel by that many layers, and past the layer that it lands on. Hidden and empty layers count.
/// If groups are composited separately, only the layer's siblings count, so a whole group counts as one layer.
/// Otherwise a group and each layer in it count, as they do in the file.
std::tuple<bool, int, int> drawing_order(const Step& step, const File& document) {
  const Layer& layer = document.layers[step.layer];
  const int position = document.blends_groups ? layer.siblings_below : static_cast<int>(step.layer);
  const int z_index = step.cel != nullptr ? step.cel->z_index : 0;
  return {!layer.background, position + z_index, z_index};
}

void sort_steps(std::vector<Step>& steps, const File& document) {
  std::ranges::sort(steps, {}, [&](const Step& step) { return drawing_order(step, document); });
  for (Step& step : steps) sort_steps(step.inside, document);
}

void check_pixel_total(uint64_t count, uint64_t most, std::string_view what) {
  if (count <= most) return;
  throw Error({}, fmt::format("this file's {} are past the limit of {} in all", what, count_of(most, "pixel")),
              "split it into several files, or make the canvas smaller");
}

class Painter {
 public:
  /// `drawn` says for each layer whether to draw its cels. The entries for groups are ignored.
  Painter(const File& document, const std::vector<bool>& drawn) : document_(document), drawn_(drawn), cels_(document) {}

  /// Draws each frame in turn. Throws an Error, with no position, for damaged pixels. If there is too much to draw, it
  /// throws before drawing anything.
  void draw_all(const FrameSink& sink) {
    check_pixel_total(document_.size.area() * document_.frames.size(), most_canvas_pixels, "frames");
    for (const StoredFrame& frame : document_.frames) count_work(steps_of(frame), 1);
    for (const StoredFrame& frame : document_.frames) sink(draw(steps_of(frame), document_.palettes[frame.palette]));
  }

 private:
  /// Returns the list of steps inside `group`, and adds a step for the group if it has none.
  /// Cels are visited in layer order, so if the group already has a step, that is the last among its siblings.
  std::vector<Step>& steps_in(int group, std::vector<Step>& top) const {
    if (group == no_parent || !document_.blends_groups) return top;
    const auto layer = static_cast<size_t>(group);
    std::vector<Step>& siblings = steps_in(document_.layers[layer].parent, top);
    if (siblings.empty() || siblings.back().layer != layer) siblings.push_back({layer, nullptr, {}});
    return siblings.back().inside;
  }

  std::vector<Step> steps_of(const StoredFrame& frame) const {
    std::vector<Step> steps;
    for (const auto& [index, cel] : frame.cels) {
      const Layer& layer = document_.layers[index];
      if (!drawn_[index] || layer.reference || cels_.box_of(cel).empty()) continue;
      steps_in(layer.parent, steps).push_back({index, &cel, {}});
    }
    sort_steps(steps, document_);
    return steps;
  }

  /// `depth` canvases are in memory while these steps are drawn.
  void count_work(const std::vector<Step>& steps, size_t depth) {
    check_pixel_total(depth * document_.size.area(), most_canvas_pixels, "nested groups");
    for (const Step& step : steps) {
      if (step.cel == nullptr) count_work(step.inside, depth + 1);
      work_ += step.cel == nullptr ? document_.size.area()
                                   : std::max(step.cel->grid.size.area(), cels_.box_of(*step.cel).size().area());
      check_pixel_total(work_, most_drawn_pixels, "cels");
    }
  }

  Image draw(const std::vector<Step>& steps, const Palette& palette) {
    Image canvas(document_.size);
    for (const Step& step : steps) {
      const Layer& layer = document_.layers[step.layer];
      const bool is_group = step.cel == nullptr;
      const Image pixels = is_group ? draw(step.inside, palette) : cels_.read(*step.cel, palette);
      const Rect box = is_group ? rect_of(document_.size) : cels_.box_of(*step.cel);
      const int opacity = is_group ? layer.opacity : times(layer.opacity, step.cel->opacity);
      const MixMode mode = document_.depth == Depth::grey && needs_color(layer.mode) ? MixMode::normal : layer.mode;
      for (int y = 0; y < box.h; ++y)
        mix_as_aseprite(canvas.run(box.x, box.y + y, box.w), pixels.row(y), mode, opacity);
    }
    return canvas;
  }

  const File& document_;
  const std::vector<bool>& drawn_;
  CelReader cels_;
  uint64_t work_ = 0;
};

class AsepriteDocument final : public Document {
 public:
  explicit AsepriteDocument(std::string_view bytes) : file_(parse(bytes)) {
    outline = {.size = file_.size, .tags = file_.tags, .slices = file_.slices, .pixel_shape = file_.pixel_shape};
    unusual_colors = file_.unusual_colors;
    for (const StoredFrame& frame : file_.frames) outline.durations.push_back(frame.ms);
    for (const Layer& layer : file_.layers) {
      outline.layers.push_back(
          {layer.name, layer.parent, layer.visible, layer.type != LayerType::group && !layer.reference});
    }
  }

  void draw(const std::vector<bool>& layers, const FrameSink& sink) override { Painter(file_, layers).draw_all(sink); }

 private:
  File file_;
};

}  // namespace

std::unique_ptr<Document> open(std::string_view bytes, const ImageDecoder* /*named*/) {
  return std::make_unique<AsepriteDocument>(bytes);
}

}  // namespace spritebake::aseprite

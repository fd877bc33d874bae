// An Aseprite file as it is stored, with its pixels still compressed.
//
// The file is little-endian: a header of 128 bytes, then the frames. Each frame has a header of 16 bytes and a list of
// chunks. Frames and chunks start with their size, so the parser skips unknown chunks, and fields that a later version
// appends. A few bytes can declare gigabytes of pixels, so parsing allocates only in proportion to the file's size.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "base/error.hpp"
#include "documents/document.hpp"
#include "documents/mixing.hpp"

namespace spritebake::aseprite {

/// The limit on layers, and on slices with a pivot or a centre. docs/aseprite.md lists the limits for users.
constexpr size_t most_parts = 4096;

/// Each value is the size of a pixel in bytes.
enum class Depth : uint8_t { indexed = 1, grey = 2, rgba = 4 };
enum class LayerType : uint8_t { image, group, tilemap };

/// An indexed pixel is one byte, so palette entries past the first 256 cannot be used.
using Palette = std::array<Rgba, 256>;

struct Layer {
  std::string name;
  LayerType type = LayerType::image;
  /// The index of the layer's group, which is an earlier layer, or `no_parent`.
  int parent = no_parent;
  /// How many layers with the same parent lie below it.
  int siblings_below = 0;
  bool visible = true;
  bool background = false;
  /// Whether this is a reference layer: a picture to trace over, which is not part of the art.
  bool reference = false;
  MixMode mode = MixMode::normal;
  uint8_t opacity = 255;
  uint32_t tileset = 0;
};

/// Rows of pixels or of tile numbers.
struct StoredGrid {
  Size size;
  size_t item_bytes = 0;
  bool compressed = true;
  std::string_view bytes;
};

/// The bit masks that split a tilemap's entry into a tile index and flip flags.
struct TileBits {
  uint32_t tile;
  uint32_t flip_x;
  uint32_t flip_y;
  uint32_t flip_diagonal;
};

struct Cel {
  size_t layer = 0;
  Point at;
  uint8_t opacity = 255;
  int z_index = 0;
  StoredGrid grid;
  /// Set only for the cel of a tilemap layer.
  std::optional<TileBits> tile_bits;
};

struct StoredFrame {
  /// The duration in milliseconds, or 0 if the file gives none.
  int ms = 0;
  /// The index of this frame's palette in `File::palettes`.
  size_t palette = 0;
  /// The cels, by layer index. A linked cel has the grid of the cel that it links to.
  std::map<size_t, Cel> cels;
};

struct Tileset {
  Size tile;
  /// Whether tile 0 means an empty cell. Otherwise an entry with all bits set means that.
  bool zero_is_empty = true;
  /// The tiles, one below the other. Absent if they are in another file.
  std::optional<StoredGrid> strip;
};

struct File {
  Size size;
  Depth depth = Depth::rgba;
  uint8_t clear_index = 0;
  /// Whether a group is composited separately and then blended as one layer.
  /// Otherwise its blend mode and opacity are ignored.
  bool blends_groups = false;
  /// Ordered from the bottom up. Each group comes before its children.
  std::vector<Layer> layers;
  std::vector<StoredFrame> frames;
  std::vector<Palette> palettes;
  std::map<uint32_t, Tileset> tilesets;
  std::vector<Tag> tags;
  std::vector<Slice> slices;
  /// The width and the height of a pixel as the editor shows it.
  Size pixel_shape{1, 1};
  /// Describes the colour profile if it is unlike sRGB, as the function `unusual_colors` does. Otherwise empty.
  std::string unusual_colors;
};

/// The result points into `bytes`. Throws an Error, with no position, for a file that is damaged or past a limit.
File parse(std::string_view bytes);

/// The error for a file that breaks the format.
Error damaged(std::string_view fault);

/// The `open` function for the table of readers in document.cpp.
std::unique_ptr<Document> open(std::string_view bytes, const ImageDecoder* named);

}  // namespace spritebake::aseprite

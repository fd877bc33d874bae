// An Aseprite file as it is stored, with its pixels still compressed.
//
// The file is little-endian: a header of 128 bytes, then frames, each a header of 16 bytes and a run of chunks. Frames
// and chunks start with their size, so unknown chunks, and fields that a later version appends, are stepped over. A few
// bytes can claim gigabytes of pixels, so parsing allocates in proportion to the file alone.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "base/error.hpp"
#include "documents/document.hpp"
#include "documents/mixing.hpp"

namespace spritebake::aseprite {

/// Of layers, and of slices that have a pivot or a centre. docs/aseprite.md lists the limits for users.
constexpr size_t most_parts = 4096;

/// The value is the bytes in a pixel.
enum class Depth : uint8_t { indexed = 1, grey = 2, rgba = 4 };
enum class LayerType : uint8_t { image, group, tilemap };

/// A pixel has one byte for its index, so later entries cannot be used.
using Palette = std::array<Rgba, 256>;

struct Layer {
  std::string name;
  LayerType type = LayerType::image;
  /// An earlier layer, or `no_parent`.
  int parent = no_parent;
  /// How many layers with the same parent lie below it.
  int siblings_below = 0;
  bool visible = true;
  bool background = false;
  /// A picture to trace over, which is no part of the art.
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

/// Which bits of a tilemap's number say what.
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
  /// Only in a tilemap.
  std::optional<TileBits> tile_bits;
};

struct StoredFrame {
  /// 0 if the file does not say.
  int ms = 0;
  /// Its place in the document's palettes.
  size_t palette = 0;
  /// By layer. A linked cel has the grid of its original.
  std::map<size_t, Cel> cels;
};

struct Tileset {
  Size tile;
  /// Whether tile 0 stands for no tile. Otherwise a number with all bits set does.
  bool zero_is_empty = true;
  /// The tiles, one below the other. Absent if they are in another file.
  std::optional<StoredGrid> strip;
};

struct File {
  Size size;
  Depth depth = Depth::rgba;
  uint8_t clear_index = 0;
  /// Whether a group is drawn apart and then blended as one layer. Otherwise its mode and opacity mean nothing.
  bool blends_groups = false;
  /// From the bottom, each group before what it holds.
  std::vector<Layer> layers;
  std::vector<StoredFrame> frames;
  std::vector<Palette> palettes;
  std::map<uint32_t, Tileset> tilesets;
  std::vector<Tag> tags;
  std::vector<Slice> slices;
  /// The width and the height of a pixel as the editor shows it.
  Size pixel_shape{1, 1};
  /// As from `unusual_colors`.
  std::string unusual_colors;
};

/// The result points into `bytes`. Throws an Error, with no position, for a file that is damaged or past a limit.
File parse(std::string_view bytes);

/// The error for a file that breaks the format.
Error damaged(std::string_view fault);

/// Draws each frame in turn. `drawn` says for each layer whether its cels count; it is not asked of groups. Throws an
/// Error, with no position, for damaged pixels, and before drawing anything if there is too much to draw.
void draw_frames(const File& document, const std::vector<bool>& drawn, const FrameSink& sink);

/// The row of the table of readers.
std::unique_ptr<Document> open(std::string_view bytes, const ImageDecoder* named);

}  // namespace spritebake::aseprite

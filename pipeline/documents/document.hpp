// Every art file is read as a document, which has frames, layers, tags and slices.
// A plain PNG file is a document with just one frame.
//
// To read another type of layered file, add a row to the table in document.cpp. Cutting, choosing layers and naming
// sprites are written once, over this interface.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "codecs/decoders.hpp"

namespace spritebake {

constexpr int no_parent = -1;

struct DocumentLayer {
  std::string name;
  /// The group that holds it, which is an earlier layer, or `no_parent`.
  int parent = no_parent;
  bool visible = true;
  /// False for a group, and for a picture that is only there to trace over.
  bool has_art = true;
};

enum class Direction : uint8_t { forward, reverse, ping_pong, ping_pong_reverse };

struct Tag {
  std::string name;
  /// The first and the last frame as the file stores them, so they may lie past the document's last frame.
  int from = 0;
  int to = 0;
  Direction direction = Direction::forward;
  /// How many times the tag plays, or 0 for ever. In a ping-pong, each direction counts as one play.
  int repeat = 0;
};

/// A keyframe of a slice. It applies from its frame until the next key.
/// Coordinates are in canvas pixels, and may lie far outside the canvas.
struct SliceKey {
  uint32_t frame = 0;
  bool hidden = false;
  /// `bounds` and `center` are each left, top, right and bottom.
  std::array<int64_t, 4> bounds{};
  std::array<int64_t, 4> center{};
  std::array<int64_t, 2> pivot{};
};

struct Slice {
  std::string name;
  bool has_center = false;
  bool has_pivot = false;
  /// In order of frame.
  std::vector<SliceKey> keys;
  /// Whether this slice was made from a marker layer, and is not stored in the file.
  /// A marker of one pixel gives a point.
  bool is_marker = false;
};

/// Everything in a document except its pixels. The cache keeps the outline, so that an unchanged file is not read.
struct Outline {
  Size size;
  /// Each frame's milliseconds, or 0 where the file gives none.
  std::vector<int> durations;
  /// How many times the whole animation plays if there are no tags. 0 means for ever.
  int repeat = 0;
  /// Ordered from the bottom up. Each group comes before its children.
  std::vector<DocumentLayer> layers;
  std::vector<Tag> tags;
  std::vector<Slice> slices;
  /// The width and the height of a pixel as the editor shows it.
  Size pixel_shape{1, 1};
  /// A warning from the program that rendered the file, such as resvg. Empty if there was none.
  std::string complaint;
};

/// Whether the editor shows each layer, which it does if the layer and all its groups are visible.
std::vector<bool> visible_layers(std::span<const DocumentLayer> layers);

std::string encode_outline(const Outline& outline);
Outline decode_outline(std::string_view bytes);

/// An open file. It points into the file's bytes, and throws Errors that have no position.
class Document {
 public:
  virtual ~Document() = default;

  /// Draws each frame in turn. `layers` has a flag for each layer of the outline, which says whether to draw it.
  virtual void draw(const std::vector<bool>& layers, const FrameSink& sink) = 0;
  /// Like `draw`, but may leave out transparent margins. That is much quicker for a small layer of a large canvas.
  virtual void draw_parts(const std::vector<bool>& layers, const std::function<void(Patch)>& sink) {
    draw(layers, [&](Image&& frame) { sink(whole_patch(std::move(frame))); });
  }

  /// For a plain image file, the size and the timing are known only after decoding. They are set once `draw` returns.
  Outline outline;
  /// Why a colour-managed viewer would show other colours than the stored ones. Empty if it would not.
  std::string unusual_colors;
};

struct DocumentReader {
  /// The type's name in messages.
  std::string_view name;
  /// In lower case, with their dots. Empty for plain image files, whose extensions are in the decoder table.
  Words extensions;
  /// Opens a file. `named` is the decoder for the file's name, or null.
  /// `open` itself is null for SVG, because another program draws those files.
  std::unique_ptr<Document> (*open)(std::string_view bytes, const ImageDecoder* named) = nullptr;
  /// Whether its files can have layers and slices.
  bool is_layered = false;
  /// Whether a file with one frame gives NAME/0, and not NAME, so that adding a frame renames nothing.
  bool numbers_one_frame = false;
  /// Whether this is an editor's working format, from which artists export images. A working file that lies beside its
  /// export is skipped. Working files are also slow to decode, so the cache keeps their pixels.
  bool is_working_file = false;
  /// The advice to give if files of this type have layers that we cannot read.
  std::string_view remedy_for_layers;

  bool is_vector() const { return open == nullptr; }
};

/// The reader for a file of this name, or null if we do not read such files.
const DocumentReader* reader_for_name(std::string_view path);

}  // namespace spritebake

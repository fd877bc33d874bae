// Every file of art is a document: frames, layers, tags and slices, of which a PNG file has one frame.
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
  /// As stored, so they may lie past the last frame.
  int from = 0;
  int to = 0;
  Direction direction = Direction::forward;
  /// 0 for ever. A ping-pong counts each way as one.
  int repeat = 0;
};

/// Holds from its frame until the next key. Places are in pixels of the canvas, and may lie far off it.
struct SliceKey {
  uint32_t frame = 0;
  bool hidden = false;
  /// Each is left, top, right and bottom.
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
  /// It is no slice of the file's own, but stands for a marker layer. Where that has one pixel, it gives a point.
  bool is_marker = false;
};

/// All of a document but its pixels. The cache keeps it, so that an unchanged file is not read.
struct Outline {
  Size size;
  /// Each frame's milliseconds, or 0 where the file gives none.
  std::vector<int> durations;
  /// How often all frames play if there are no tags; 0 for ever.
  int repeat = 0;
  /// From the bottom, each group before what it holds.
  std::vector<DocumentLayer> layers;
  std::vector<Tag> tags;
  std::vector<Slice> slices;
  /// The width and the height of a pixel as the editor shows it.
  Size pixel_shape{1, 1};
  /// What the program that drew it complained of, or empty.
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

  /// Draws each frame in turn. `layers` says for each of the outline's whether it counts.
  virtual void draw(const std::vector<bool>& layers, const FrameSink& sink) = 0;
  /// The same, but it may leave out clear margins. That is much quicker for a small layer of a large canvas.
  virtual void draw_parts(const std::vector<bool>& layers, const std::function<void(Patch)>& sink) {
    draw(layers, [&](Image&& frame) { sink(whole_patch(std::move(frame))); });
  }

  /// An image file tells its size and its timing only as it is decoded, so those are set once `draw` has returned.
  Outline outline;
  /// Why a viewer would show other colours than the stored ones, or empty.
  std::string unusual_colors;
};

struct DocumentReader {
  /// As messages name the type.
  std::string_view name;
  /// In lower case, with their dots. The row for image files has none, since the decoders have them.
  Words extensions;
  /// `named` is the decoder for the file's name, or null. The row for SVG has none, since another program draws those.
  std::unique_ptr<Document> (*open)(std::string_view bytes, const ImageDecoder* named) = nullptr;
  /// Whether its files can have layers and slices.
  bool is_layered = false;
  /// Whether a file with one frame gives NAME/0, and not NAME, so that adding a frame renames nothing.
  bool numbers_one_frame = false;
  /// Whether artists export such files. One that lies beside its export gives way to that. They are also slow to
  /// decode, so the cache keeps their pixels.
  bool is_working_file = false;
  /// If its files have layers that we cannot read, what to do about that.
  std::string_view remedy_for_layers;

  bool is_vector() const { return open == nullptr; }
};

/// The row for a file of this name, or null if we do not read such files.
const DocumentReader* reader_for_name(std::string_view path);

}  // namespace spritebake

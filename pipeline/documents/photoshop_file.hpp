// A Photoshop file as it is stored, with its pixels still compressed.
//
// The file is big-endian, and has five parts: a header, a colour table, image resources, the layers and the merged
// picture. The middle three start with their lengths, so the picture is found without decoding a layer.
// A PSB file is the same, except that some length fields are wider.
// A few bytes can declare gigabytes of pixels, so parsing allocates only in proportion to the file's size.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "image/image.hpp"

namespace spritebake::photoshop {

/// The IDs of a layer's alpha and mask channels. The IDs of colour channels count up from 0.
constexpr int alpha_channel = -1;
constexpr int mask_channel = -2;
/// The painted mask of a layer whose `mask_channel` was made from a vector mask.
constexpr int painted_mask_channel = -3;

struct Mask {
  int channel = mask_channel;
  Rect box;
  /// The value outside the box.
  uint8_t outside = 0;
  bool is_enabled = true;
  /// Whether Photoshop rendered this mask from the layer's vector mask.
  bool is_from_path = false;
};

struct Layer {
  std::string name;
  Rect box;
  /// Each channel's data, by channel ID. The data starts with the number of its compression method.
  std::map<int, std::string_view> channels;
  /// Four letters, such as "norm".
  std::string_view blend_mode;
  uint8_t opacity = 255;
  bool is_clipped = false;
  bool visible = true;
  std::vector<Mask> masks;
  /// Whether a mask has a density or a feather.
  bool has_mask_parameters = false;
  /// Whether "Blend If" hides a range of values.
  bool has_blend_ranges = false;
  /// The blocks of additional layer information, by their four-letter keys.
  std::map<std::string_view, std::string_view> blocks;
};

struct File {
  bool is_big = false;
  Size size;
  /// 1 for grey, and 3 for RGB.
  size_t colors = 3;
  size_t channel_count = 3;
  size_t sample_bytes = 1;
  std::string_view color_profile;
  Size pixel_shape{1, 1};
  /// Ordered from the bottom up.
  /// A group is stored as an opening record, then its layers, and then a closing record that has the group's settings.
  std::vector<Layer> layers;
  /// The data of the merged image. Empty if the file was saved without one.
  std::string_view picture;
  bool picture_has_alpha = false;
};

/// The result points into `bytes`. This and the functions below throw an Error with no position.
File parse(std::string_view bytes);

/// Receives each plane's index and its 8-bit samples.
using PlaneSink = std::function<void(size_t plane, std::span<const uint8_t> samples)>;
/// Decodes the first `wanted` of the `stored` planes that `data` holds, each of this size.
void decode_planes(const File& file, std::string_view data, Size size, size_t stored, size_t wanted,
                   const PlaneSink& sink);

}  // namespace spritebake::photoshop

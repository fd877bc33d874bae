// The layout is that of Adobe's "Photoshop File Formats Specification".
#include "documents/photoshop_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/bytes.hpp"
#include "base/limits.hpp"
#include "codecs/decoders.hpp"
#include "codecs/inflate.hpp"
#include "codecs/metadata.hpp"

namespace spritebake::photoshop {
namespace {

Error damaged(std::string_view fault) { return damaged_image("Photoshop", fault); }

class Cursor {
 public:
  explicit Cursor(std::string_view bytes) : rest_(bytes) {}

  std::string_view take(uint64_t count) {
    if (count > rest_.size()) throw damaged("it is cut short");
    const std::string_view taken = rest_.substr(0, static_cast<size_t>(count));
    rest_.remove_prefix(taken.size());
    return taken;
  }
  uint64_t number(size_t bytes) {
    uint64_t value = 0;
    for (const char byte : take(bytes)) value = value << 8 | static_cast<uint8_t>(byte);
    return value;
  }
  uint8_t byte() { return static_cast<uint8_t>(number(1)); }
  /// Reads a section that starts with its length.
  std::string_view part(size_t length_bytes = 4) { return take(number(length_bytes)); }
  /// Reads a Pascal string, which is padded to a multiple of `step` bytes.
  std::string_view name(size_t step) {
    const std::string_view text = part(1);
    take(std::min(rest_.size(), step - 1 - text.size() % step));
    return text;
  }
  Rect box() {
    // Edges are clamped to a range that holds any real layer, and in which sums of edges cannot overflow.
    constexpr int64_t farthest = 1 << 28;
    std::array<int, 4> edges{};
    for (int& edge : edges)
      edge = static_cast<int>(std::clamp<int64_t>(static_cast<int32_t>(number(4)), -farthest, farthest));
    const Rect box{edges[1], edges[0], edges[3] - edges[1], edges[2] - edges[0]};
    return box.empty() ? Rect{} : box;
  }
  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

std::map<std::string_view, std::string_view> read_blocks(Cursor in, bool is_big) {
  static const Words long_in_big_files = {"LMsk", "Lr16", "Lr32", "Layr", "Mt16", "Mt32", "Mtrn",
                                          "Alph", "FMsk", "lnk2", "FEid", "FXid", "PxSD"};
  std::map<std::string_view, std::string_view> blocks;
  while (true) {
    // Writers pad a block in several ways, always with zeros.
    in.take(std::min(in.rest().find_first_not_of('\0'), in.rest().size()));
    const bool is_long = in.rest().starts_with("8B64");
    if (!is_long && !in.rest().starts_with("8BIM")) return blocks;
    const std::string_view key = in.take(8).substr(4);
    blocks[key] = in.part(is_big && (is_long || std::ranges::count(long_in_big_files, key) > 0) ? 8 : 4);
  }
}

std::string unicode_name(Cursor in) {
  std::u32string units;
  for (Cursor text(in.take(2 * in.number(4))); !text.rest().empty();) units += static_cast<char32_t>(text.number(2));
  return to_utf8(with_surrogates_joined(units.substr(0, units.find(U'\0'))));
}

void read_masks(Cursor in, Layer& layer) {
  const auto add = [&](int channel, const Rect& box, uint8_t outside, unsigned flags) {
    if (layer.channels.contains(channel))
      layer.masks.push_back({channel, box, outside, (flags & 2U) == 0, (flags & 8U) != 0});
    layer.has_mask_parameters = layer.has_mask_parameters || (flags & 18U) == 16;
  };
  if (in.rest().empty()) return;
  const Rect box = in.box();
  const uint8_t outside = in.byte();
  add(mask_channel, box, outside, in.byte());
  if (!layer.channels.contains(painted_mask_channel)) return;
  const uint8_t flags = in.byte();
  const uint8_t painted_outside = in.byte();
  add(painted_mask_channel, in.box(), painted_outside, flags);
}

/// Reads a layer record. Adds each channel's ID and length to `lengths`, because channel data comes after all records.
Layer read_layer(Cursor& in, bool is_big, std::vector<std::pair<int, uint64_t>>& lengths) {
  Layer layer{.box = in.box()};
  for (uint64_t count = in.number(2); count > 0; --count) {
    const auto channel = static_cast<int16_t>(in.number(2));
    lengths.emplace_back(channel, in.number(is_big ? 8 : 4));
    layer.channels.emplace(channel, "");
  }
  if (in.take(4) != "8BIM") throw damaged("a layer has no blend mode");
  layer.blend_mode = in.take(4);
  layer.opacity = in.byte();
  layer.is_clipped = in.byte() != 0;
  layer.visible = (in.byte() & 2U) == 0;
  in.take(1);

  Cursor extra(in.part());
  read_masks(Cursor(extra.part()), layer);
  for (Cursor ranges(extra.part()); ranges.rest().size() >= 4;)
    layer.has_blend_ranges = ranges.number(4) != 0xFFFF || layer.has_blend_ranges;
  const std::string_view name = extra.name(4);
  layer.blocks = read_blocks(extra, is_big);
  if (layer.blocks.contains("luni")) {
    layer.name = unicode_name(Cursor(layer.blocks.at("luni")));
  } else {
    // An old file does not state the name's encoding.
    // A name that is not UTF-8 is read as Latin-1, which keeps different names distinct.
    std::u32string latin;
    for (const char byte : name) latin += static_cast<uint8_t>(byte);
    layer.name = is_utf8(name) ? std::string(name) : to_utf8(latin);
  }
  return layer;
}

/// Reads all layers. Returns whether the layer count is negative, which means that the merged image has alpha.
bool read_layers(Cursor in, File& file) {
  if (in.rest().empty()) return false;
  const auto count = static_cast<int16_t>(in.number(2));
  std::vector<std::vector<std::pair<int, uint64_t>>> lengths;
  while (std::ssize(file.layers) < std::abs(count))
    file.layers.push_back(read_layer(in, file.is_big, lengths.emplace_back()));
  for (size_t i = 0; i < lengths.size(); ++i) {
    for (const auto& [channel, length] : lengths[i]) file.layers[i].channels[channel] = in.take(length);
  }
  return count < 0;
}

std::map<uint64_t, std::string_view> read_resources(Cursor in) {
  std::map<uint64_t, std::string_view> resources;
  while (in.rest().size() >= 12) {
    in.take(4);
    std::string_view& data = resources[in.number(2)];
    in.name(2);
    data = in.part();
    in.take(std::min(data.size() % 2, in.rest().size()));
  }
  return resources;
}

File read_header(Cursor& in) {
  if (!in.rest().starts_with("8BPS")) throw not_of_type("Photoshop", in.rest());
  in.take(4);
  File file{.is_big = in.number(2) == 2};
  in.take(6);
  file.channel_count = static_cast<size_t>(in.number(2));
  const auto height = static_cast<int64_t>(in.number(4));
  file.size = checked_size(static_cast<int64_t>(in.number(4)), height);
  const uint64_t depth = in.number(2);
  const uint64_t mode = in.number(2);
  const Words modes = {"Bitmap", "", "Indexed Color", "", "CMYK", "", "", "Multichannel", "Duotone", "Lab"};
  if (mode != 1 && mode != 3) {
    if (mode >= modes.size() || modes[static_cast<size_t>(mode)].empty()) throw damaged("it has no known colour mode");
    throw Error({},
                fmt::format("this file's mode is {}, and only RGB and grey are read", modes[static_cast<size_t>(mode)]),
                "convert it with Image > Mode > RGB Color");
  }
  if (depth != 8 && depth != 16) {
    throw Error({}, fmt::format("this file has {} bits a channel, and only 8 and 16 are read", depth),
                "convert it with Image > Mode > 8 Bits/Channel");
  }
  file.colors = static_cast<size_t>(mode);
  file.sample_bytes = static_cast<size_t>(depth / 8);
  if (file.channel_count < file.colors) throw damaged("it has too few channels");
  return file;
}

/// Decodes one row of Apple's PackBits run-length encoding.
void unpack_row(Cursor in, std::span<uint8_t> row) {
  while (!row.empty()) {
    const auto code = static_cast<int8_t>(in.byte());
    if (code == INT8_MIN) continue;
    const size_t count = static_cast<size_t>(std::abs(code)) + 1;
    const size_t kept = std::min(count, row.size());
    if (code < 0) {
      std::memset(row.data(), in.byte(), kept);
    } else {
      std::memcpy(row.data(), in.take(count).data(), kept);
    }
    row = row.subspan(kept);
  }
}

std::vector<uint8_t> inflated(std::string_view data, size_t size) {
  std::vector<uint8_t> bytes(size);
  if (inflate_into(std::as_writable_bytes(std::span(bytes)), data) != size)
    throw damaged("its pixels cannot be decompressed");
  return bytes;
}

/// Converts a plane to 8-bit samples, in place.
/// If `is_predicted`, each stored sample is the difference from the previous one in its row.
std::span<const uint8_t> to_samples(std::span<uint8_t> plane, Size size, size_t sample_bytes, bool is_predicted) {
  unsigned last = 0;
  for (size_t i = 0; i < size.count() && (is_predicted || sample_bytes == 2); ++i) {
    unsigned value = sample_bytes == 1 ? plane[i] : unsigned{plane[2 * i]} << 8 | plane[2 * i + 1];
    if (is_predicted && i % static_cast<size_t>(size.w) != 0) value = (value + last) & 0xFFFF;
    plane[i] = static_cast<uint8_t>(sample_bytes == 1 ? value : (value + 128) / 257);
    last = value;
  }
  return plane.first(size.count());
}

}  // namespace

File parse(std::string_view bytes) {
  constexpr uint64_t alpha_names = 1006;
  constexpr uint64_t icc_profile = 1039;
  constexpr uint64_t alpha_ids = 1053;
  constexpr uint64_t version_info = 1057;
  constexpr uint64_t pixel_aspect = 1064;

  Cursor in(bytes);
  File file = read_header(in);
  in.part();
  std::map<uint64_t, std::string_view> resources = read_resources(Cursor(in.part()));
  file.color_profile = resources[icc_profile];
  if (resources[pixel_aspect].size() >= 12) {
    const auto ratio = std::bit_cast<double>(Cursor(resources[pixel_aspect].substr(4)).number(8));
    if (ratio > 0.01 && ratio < 100) file.pixel_shape = {static_cast<int>(std::floor(ratio * 100 + 0.5)), 100};
  }

  const size_t length_bytes = file.is_big ? 8 : 4;
  bool has_alpha = false;
  if (Cursor layers(in.part(length_bytes)); !layers.rest().empty()) {
    has_alpha = read_layers(Cursor(layers.part(length_bytes)), file);
    if (layers.rest().size() >= 4 && !layers.rest().starts_with("8B")) layers.part();
    auto blocks = read_blocks(layers, file.is_big);
    has_alpha = has_alpha || blocks.contains("Mtrn") || blocks.contains("Mt16");
    if (file.layers.empty())
      has_alpha = read_layers(Cursor(blocks[file.sample_bytes == 2 ? "Lr16" : "Layr"]), file) || has_alpha;
  }
  // An extra channel is also alpha unless it is a saved selection. A saved selection has a name, and an ID above 0.
  const std::string_view ids = resources[alpha_ids];
  has_alpha = has_alpha || (ids.empty() ? resources[alpha_names].empty() : big_endian_at(ids, 0) == 0);
  file.picture_has_alpha = has_alpha && file.channel_count > file.colors;

  // Without "Maximize Compatibility", a file that has layers stores a blank in place of its merged image.
  const std::string_view version = resources[version_info];
  if (file.layers.empty() || version.size() < 5 || version[4] != 0) file.picture = in.rest();
  return file;
}

void decode_planes(const File& file, std::string_view data, Size size, size_t stored, size_t wanted,
                   const PlaneSink& sink) {
  enum Compression : uint8_t { raw, run_length, zipped, zipped_steps };
  /// The best possible ratio of each compression method.
  constexpr std::array<uint64_t, 4> best_ratios = {1, 64, best_deflate_ratio, best_deflate_ratio};

  check_image_size(size.w, size.h);
  Cursor in(data);
  const uint64_t compression = in.number(2);
  if (compression > zipped_steps) throw damaged("its pixels have no known compression");
  const size_t plane_bytes = size.count() * file.sample_bytes;
  const uint64_t all_bytes = uint64_t{plane_bytes} * (compression >= zipped ? stored : wanted);
  if (all_bytes > data.size() * best_ratios[static_cast<size_t>(compression)]) throw damaged("it is cut short");
  if (all_bytes > limits::image_file_bytes)
    throw Error({}, "this file's channels are past the limit of 640 MiB", "delete some");

  const size_t count_bytes = file.is_big ? 4 : 2;
  const auto rows = static_cast<size_t>(size.h);
  Cursor row_lengths(in.take(compression == run_length ? uint64_t{stored} * rows * count_bytes : 0));
  std::vector<uint8_t> buffer =
      compression >= zipped ? inflated(in.rest(), static_cast<size_t>(all_bytes)) : std::vector<uint8_t>(plane_bytes);
  for (size_t index = 0; index < wanted; ++index) {
    const std::span<uint8_t> plane =
        std::span(buffer).subspan(compression >= zipped ? index * plane_bytes : 0, plane_bytes);
    if (compression == raw) std::memcpy(plane.data(), in.take(plane_bytes).data(), plane_bytes);
    for (size_t row = 0; row < rows && compression == run_length; ++row)
      unpack_row(Cursor(in.take(row_lengths.number(count_bytes))),
                 plane.subspan(row * (plane_bytes / rows), plane_bytes / rows));
    sink(index, to_samples(plane, size, file.sample_bytes, compression == zipped_steps));
  }
}

}  // namespace spritebake::photoshop

#include "documents/aseprite_file.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "codecs/color_profile.hpp"

namespace spritebake::aseprite {
namespace {

/// Reads the format's field types from one part of a file.
class Fields {
 public:
  /// `part` is what the error for reading past the end calls these bytes. It must outlive this object.
  Fields(std::string_view bytes, std::string_view part) : in_(bytes), part_(part) {}

  std::string_view take(size_t count) {
    if (count > in_.remaining()) throw damaged(fmt::format("{} ends too early", part_));
    return in_.take(count);
  }
  template <PlainValue T>
  T get() {
    return ByteReader(take(sizeof(T))).get<T>();
  }
  uint8_t byte() { return get<uint8_t>(); }
  uint16_t word() { return get<uint16_t>(); }
  uint32_t dword() { return get<uint32_t>(); }
  Size size() { return {word(), word()}; }
  std::string_view text() { return take(word()); }
  std::string_view rest() { return take(in_.remaining()); }

  /// Reads a frame or a chunk. Each starts with its size, which includes the four bytes of the size field.
  Fields sized(std::string_view part) {
    const uint32_t size = dword();
    if (size < 4 || size - 4 > in_.remaining()) throw damaged(fmt::format("{} does not fit in {}", part, part_));
    return {take(size - 4), part};
  }

 private:
  ByteReader in_;
  std::string_view part_;
};

// The chunks that can be read without knowing the rest of the file.

/// `read_palette` and `read_old_palette` change only the entries that the chunk lists.
void read_palette(Fields& in, Palette& palette) {
  in.take(4);
  const uint64_t first = in.dword();
  const uint64_t last = in.dword();
  in.take(8);
  for (uint64_t index = first; index <= last; ++index) {
    const bool named = (in.word() & 1) != 0;
    const auto color = in.get<Rgba>();
    if (named) in.text();
    if (index < palette.size()) palette[static_cast<size_t>(index)] = color;
  }
}

/// `brightest` is the highest value of a channel: 255 or 63.
void read_old_palette(Fields& in, int brightest, Palette& palette) {
  const auto channel = [&] {
    return static_cast<uint8_t>((std::min<int>(in.byte(), brightest) * 255 + brightest / 2) / brightest);
  };
  size_t index = 0;
  for (int packets = in.word(); packets > 0; --packets) {
    index += in.byte();
    const size_t count = in.byte();
    for (const size_t end = index + (count == 0 ? palette.size() : count); index < end; ++index) {
      const Rgba color{channel(), channel(), channel(), 255};
      if (index < palette.size()) palette[index] = color;
    }
  }
}

/// Returns a phrase that describes a profile unlike sRGB, or an empty string, as `unusual_colors` does.
std::string read_color_profile(Fields& in) {
  constexpr int srgb = 1;
  constexpr int icc = 2;
  constexpr double fixed_one = 65536;
  const int type = in.word();
  const bool has_gamma = (in.word() & 1) != 0;
  const double gamma = in.dword() / fixed_one;
  in.take(8);
  if (type == icc) return unusual_icc_profile(in.take(in.dword()));
  return type == srgb && has_gamma && (gamma < 2 || gamma > 2.4) ? fmt::format("a gamma of {:.1f}", gamma) : "";
}

void read_tags(Fields& in, std::vector<Tag>& tags) {
  const int count = in.word();
  in.take(8);
  for (int i = 0; i < count; ++i) {
    Tag& tag = tags.emplace_back();
    tag.from = in.word();
    tag.to = in.word();
    tag.direction = static_cast<Direction>(in.byte());
    tag.repeat = in.word();
    in.take(10);
    tag.name = in.text();
    if (tag.direction > Direction::ping_pong_reverse) {
      throw damaged(fmt::format("the tag {} has an unknown direction", in_quotes(tag.name)));
    }
  }
}

Slice read_slice(Fields& in) {
  const uint32_t count = in.dword();
  const uint32_t flags = in.dword();
  in.take(4);
  Slice slice;
  slice.name = in.text();
  slice.has_center = (flags & 1) != 0;
  slice.has_pivot = (flags & 2) != 0;
  for (uint32_t i = 0; i < count; ++i) {
    SliceKey& key = slice.keys.emplace_back();
    key.frame = in.dword();
    const int64_t x = in.get<int32_t>();
    const int64_t y = in.get<int32_t>();
    const uint32_t w = in.dword();
    const uint32_t h = in.dword();
    key.hidden = w == 0 || h == 0;
    key.bounds = {x, y, x + w, y + h};
    if (slice.has_center) {
      const int64_t left = x + in.get<int32_t>();
      const int64_t top = y + in.get<int32_t>();
      key.center = {left, top, left + in.dword(), top + in.dword()};
    }
    if (slice.has_pivot) key.pivot = {x + in.get<int32_t>(), y + in.get<int32_t>()};
  }
  std::ranges::stable_sort(slice.keys, {}, &SliceKey::frame);
  return slice;
}

void read_tileset(Fields& in, Depth depth, std::map<uint32_t, Tileset>& tilesets) {
  Tileset& tileset = tilesets[in.dword()] = Tileset();
  const uint32_t flags = in.dword();
  const int64_t count = in.dword();
  tileset.tile = in.size();
  tileset.zero_is_empty = (flags & 4) != 0;
  in.take(16);
  in.text();
  if (tileset.tile.area() == 0) throw damaged("a tileset's tiles have no size");
  check_image_size(tileset.tile.w, tileset.tile.h);
  if ((flags & 1) != 0) in.take(8);
  if ((flags & 2) == 0) return;
  if (count * tileset.tile.w * tileset.tile.h > limits::image_pixels) {
    throw Error({}, "a tileset is past the limit of " + count_of(limits::image_pixels, "pixel"), "use fewer tiles");
  }
  const Size size{tileset.tile.w, tileset.tile.h * static_cast<int>(count)};
  tileset.strip = StoredGrid{size, static_cast<size_t>(depth), true, in.take(in.dword())};
}

constexpr size_t header_bytes = 128;
constexpr std::string_view file_mark = "\xE0\xA5";
constexpr uint16_t frame_mark = 0xF1FA;

enum class ChunkType : uint16_t {
  old_palette = 0x0004,
  old_six_bit_palette = 0x0011,
  layer = 0x2004,
  cel = 0x2005,
  color_profile = 0x2007,
  tags = 0x2018,
  palette = 0x2019,
  slice = 0x2022,
  tileset = 0x2023,
};

enum class CelType : uint16_t { raw, linked, compressed, tilemap };

void check_part_count(size_t count, std::string_view noun) {
  if (count <= most_parts) return;
  throw Error({}, "this file is past the limit of " + count_of(most_parts, noun), "split it into several");
}

class Parser {
 public:
  File read(std::string_view bytes) {
    if (bytes.empty()) throw Error({}, "this file is empty", "save it again from Aseprite");
    if (bytes.starts_with("ASEF")) {
      throw Error({}, "this is an Adobe swatch file, not an Aseprite file", "exclude it, or move it elsewhere");
    }
    if (bytes.size() >= 6 && bytes.substr(4, 2) != file_mark) {
      throw Error({}, "this is not an Aseprite file", "give it the ending of its format, or save it from Aseprite");
    }
    Fields in(bytes, "the file");
    const int frames = read_header(Fields(in.take(header_bytes), "the header"));
    document_.palettes.emplace_back();
    for (int i = 0; i < frames; ++i) read_frame(in.sized("a frame"));
    return std::move(document_);
  }

 private:
  int read_header(Fields in) {
    in.take(6);
    const int frames = in.word();
    document_.size = in.size();
    const int bits = in.word();
    const uint32_t flags = in.dword();
    usual_ms_ = in.word();
    in.take(8);
    document_.clear_index = in.byte();
    in.take(5);
    // A side of 0 means that pixels are square.
    if (const Size shape{in.byte(), in.byte()}; shape.area() > 0) document_.pixel_shape = shape;
    if (frames == 0 || document_.size.area() == 0) throw damaged("it has no frame, or no size");
    if (bits != 8 && bits != 16 && bits != 32) throw damaged(fmt::format("it claims {} bits a pixel", bits));
    check_image_size(document_.size.w, document_.size.h);
    document_.depth = static_cast<Depth>(bits / 8);
    has_layer_opacity_ = (flags & 1) != 0;
    document_.blends_groups = (flags & 2) != 0;
    return frames;
  }

  void read_frame(Fields in) {
    if (in.word() != frame_mark) throw damaged(fmt::format("frame {} has no header", document_.frames.size()));
    const uint32_t short_count = in.word();
    const int ms = in.word();
    in.take(2);
    const uint32_t count = in.dword();
    document_.frames.push_back({ms > 0 ? ms : usual_ms_, document_.palettes.size() - 1, {}});
    Palette palette = document_.palettes.back();
    for (uint32_t left = count > 0 ? count : short_count; left > 0; --left) read_chunk(in.sized("a chunk"), palette);
    if (palette == document_.palettes.back()) return;
    document_.frames.back().palette = document_.palettes.size();
    document_.palettes.push_back(palette);
  }

  void read_chunk(Fields in, Palette& palette) {
    const auto type = static_cast<ChunkType>(in.word());
    switch (type) {
      case ChunkType::old_palette:
      case ChunkType::old_six_bit_palette:
        if (!has_new_palette_) read_old_palette(in, type == ChunkType::old_palette ? 255 : 63, palette);
        return;
      case ChunkType::palette: has_new_palette_ = true; return read_palette(in, palette);
      case ChunkType::layer: return read_layer(in);
      case ChunkType::cel: return read_cel(in);
      case ChunkType::color_profile: document_.unusual_colors = read_color_profile(in); return;
      case ChunkType::tags: return read_tags(in, document_.tags);
      case ChunkType::tileset: return read_tileset(in, document_.depth, document_.tilesets);
      case ChunkType::slice:
        document_.slices.push_back(read_slice(in));
        if (document_.slices.back().has_center || document_.slices.back().has_pivot) ++marked_slices_;
        return check_part_count(marked_slices_, "slice");
    }
  }

  void read_layer(Fields& in) {
    const int flags = in.word();
    const int type = in.word();
    const size_t level = in.word();
    in.take(4);
    const int mode = in.word();
    const uint8_t opacity = in.byte();
    in.take(3);
    Layer& layer = document_.layers.emplace_back();
    layer.name = in.text();
    check_part_count(document_.layers.size(), "layer");
    if (type > static_cast<int>(LayerType::tilemap) || mode > static_cast<int>(MixMode::divide)) {
      throw Error({}, fmt::format("the layer {} has an unknown type or blend mode", in_quotes(layer.name)),
                  "flatten it in Aseprite, or export the frames as PNG");
    }
    if (level > open_groups_.size()) throw damaged(fmt::format("the layer {} has no group", in_quotes(layer.name)));
    if (level > limits::nesting) {
      throw Error({}, fmt::format("groups are nested past the limit of {}", limits::nesting), "flatten some");
    }
    layer.type = static_cast<LayerType>(type);
    layer.visible = (flags & 1) != 0;
    layer.background = (flags & 8) != 0;
    layer.reference = (flags & 64) != 0;
    if (!layer.background) layer.mode = static_cast<MixMode>(mode);
    if (!layer.background && has_layer_opacity_) layer.opacity = opacity;
    if (layer.type == LayerType::tilemap) layer.tileset = in.dword();
    open_groups_.resize(level);
    if (level > 0) layer.parent = open_groups_.back();
    layer.siblings_below = child_counts_[layer.parent]++;
    if (layer.type == LayerType::group) open_groups_.push_back(static_cast<int>(document_.layers.size() - 1));
  }

  void read_cel(Fields& in) {
    Cel cel;
    cel.layer = in.word();
    cel.at = {in.get<int16_t>(), in.get<int16_t>()};
    cel.opacity = in.byte();
    const auto type = static_cast<CelType>(in.word());
    cel.z_index = in.get<int16_t>();
    in.take(5);
    if (type > CelType::tilemap) throw damaged("a cel has an unknown type");
    if (type == CelType::linked) {
      link(cel, in.word());
    } else {
      cel.grid = {in.size(), static_cast<size_t>(document_.depth), type != CelType::raw, {}};
      if (type == CelType::tilemap) read_tile_format(in, cel);
      cel.grid.bytes = in.rest();
    }
    const LayerType needed = cel.tile_bits ? LayerType::tilemap : LayerType::image;
    if (cel.layer >= document_.layers.size() || document_.layers[cel.layer].type != needed) {
      throw damaged("a cel has no layer of its type");
    }
    document_.frames.back().cels[cel.layer] = cel;
  }

  void link(Cel& cel, size_t frame) const {
    if (frame >= document_.frames.size() || !document_.frames[frame].cels.contains(cel.layer)) {
      throw damaged("a cel is linked to one that is not there");
    }
    const Cel& original = document_.frames[frame].cels.at(cel.layer);
    cel.grid = original.grid;
    cel.tile_bits = original.tile_bits;
  }

  static void read_tile_format(Fields& in, Cel& cel) {
    const size_t bits = in.word();
    if (bits != 8 && bits != 16 && bits != 32) throw damaged(fmt::format("a tilemap claims {} bits a tile", bits));
    cel.grid.item_bytes = bits / 8;
    cel.tile_bits = in.get<TileBits>();
    in.take(10);
  }

  File document_;
  size_t marked_slices_ = 0;
  int usual_ms_ = 0;
  bool has_layer_opacity_ = false;
  bool has_new_palette_ = false;
  /// The groups that the next layer may lie in, from the outermost.
  std::vector<int> open_groups_;
  /// How many children each group has so far. Top-level layers are counted under `no_parent`.
  std::map<int, int> child_counts_;
};

}  // namespace

File parse(std::string_view bytes) { return Parser().read(bytes); }

Error damaged(std::string_view fault) {
  return {{}, fmt::format("this Aseprite file is damaged: {}", fault), "save it again, or restore an earlier copy"};
}

}  // namespace spritebake::aseprite

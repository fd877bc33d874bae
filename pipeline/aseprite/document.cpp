#include "aseprite/document.hpp"

#include "aseprite/chunks.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace spritebake::aseprite {
namespace {

constexpr size_t header_bytes = 128;
constexpr std::string_view file_mark = "\xE0\xA5";
constexpr uint16_t frame_mark = 0xF1FA;

enum class ChunkType : uint16_t {
  old_palette = 0x0004,
  old_six_bit_palette = 0x0011,
  layer = 0x2004,
  cel = 0x2005,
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
  Document read(std::string_view bytes) {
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
      case ChunkType::tags: return read_tags(in, document_.tags);
      case ChunkType::tileset: return read_tileset(in, document_.depth, document_.tilesets);
      case ChunkType::slice:
        if (Slice slice = read_slice(in); slice.has_center || slice.has_pivot) {
          document_.slices.push_back(std::move(slice));
        }
        return check_part_count(document_.slices.size(), "slice");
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
    if (type > static_cast<int>(LayerType::tilemap) || mode > static_cast<int>(Mode::divide)) {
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
    if (!layer.background) layer.mode = static_cast<Mode>(mode);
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

  Document document_;
  int usual_ms_ = 0;
  bool has_layer_opacity_ = false;
  bool has_new_palette_ = false;
  /// The groups that the next layer may lie in, from the outermost.
  std::vector<int> open_groups_;
  /// How many layers each group, and `no_parent`, has so far.
  std::map<int, int> child_counts_;
};

}  // namespace

Document parse(std::string_view bytes) { return Parser().read(bytes); }

Error damaged(std::string_view fault) {
  return {{}, fmt::format("this Aseprite file is damaged: {}", fault), "save it again, or restore an earlier copy"};
}

}  // namespace spritebake::aseprite

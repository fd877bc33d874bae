#include "aseprite/chunks.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace spritebake::aseprite {

void read_palette(Fields& in, Palette& palette) {
  in.take(4);
  const uint64_t first = in.dword();
  const uint64_t last = in.dword();
  in.take(8);
  for (uint64_t index = first; index <= last; ++index) {
    const bool named = (in.word() & 1) != 0;
    const auto color = in.get<Rgba>();
    if (named) in.text();
    if (index < palette.size()) palette[index] = color;
  }
}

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

void read_tags(Fields& in, std::vector<Tag>& tags) {
  const int count = in.word();
  in.take(8);
  for (int i = 0; i < count; ++i) {
    Tag& tag = tags.emplace_back();
    tag.from = in.word();
    tag.to = in.word();
    tag.direction = static_cast<Direction>(in.byte());
    in.take(12);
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

}  // namespace spritebake::aseprite

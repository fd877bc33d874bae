#include "kinds/sprites/aseprite_outline.hpp"

#include "base/bytes.hpp"

namespace spritebake {

std::string encode_outline(const aseprite::Document& document) {
  ByteWriter out;
  out.put(document.size, document.frames.size(), document.layers.size(), document.tags.size(), document.slices.size());
  for (const aseprite::StoredFrame& frame : document.frames) out.put(frame.ms);
  for (const aseprite::Layer& layer : document.layers) out.put(layer.name, layer.parent);
  for (const aseprite::Tag& tag : document.tags) out.put(tag.name, tag.from, tag.to, tag.direction);
  for (const aseprite::Slice& slice : document.slices) {
    out.put(slice.name, slice.has_center, slice.has_pivot, slice.keys.size());
    for (const aseprite::SliceKey& key : slice.keys) out.put(key.frame, key.hidden, key.center, key.pivot);
  }
  return out.take();
}

aseprite::Document decode_outline(std::string_view bytes) {
  ByteReader in(bytes);
  const auto fill = [&]<class... Values>(Values&... values) { ((values = in.get<Values>()), ...); };
  aseprite::Document document;
  fill(document.size);
  document.frames.resize(in.get<size_t>());
  document.layers.resize(in.get<size_t>());
  document.tags.resize(in.get<size_t>());
  document.slices.resize(in.get<size_t>());
  for (aseprite::StoredFrame& frame : document.frames) fill(frame.ms);
  for (aseprite::Layer& layer : document.layers) {
    layer.name = in.text();
    fill(layer.parent);
  }
  for (aseprite::Tag& tag : document.tags) {
    tag.name = in.text();
    fill(tag.from, tag.to, tag.direction);
  }
  for (aseprite::Slice& slice : document.slices) {
    slice.name = in.text();
    fill(slice.has_center, slice.has_pivot);
    slice.keys.resize(in.get<size_t>());
    for (aseprite::SliceKey& key : slice.keys) fill(key.frame, key.hidden, key.center, key.pivot);
  }
  return document;
}

}  // namespace spritebake

#include "documents/document.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "base/path.hpp"
#include "codecs/color_profile.hpp"
#include "documents/aseprite_file.hpp"
#include "documents/readers.hpp"

namespace spritebake {
namespace {

/// A still or animated image of any type that the decoders read.
class ImageDocument final : public Document {
 public:
  ImageDocument(std::string_view bytes, const ImageDecoder* named) : bytes_(bytes), named_(named) {
    unusual_colors = spritebake::unusual_colors(bytes);
  }

  void draw(const std::vector<bool>& /*layers*/, const FrameSink& sink) override {
    const FrameSink take = [&](Image&& frame) {
      outline.size = frame.size();
      sink(std::move(frame));
    };
    Movie movie = decode_movie(bytes_, named_, take);
    if (movie.durations.empty()) {
      take(decode_image(bytes_, named_));
      movie = {.durations = {0}};
    }
    outline.durations = std::move(movie.durations);
    outline.repeat = movie.repeat;
  }

 private:
  std::string_view bytes_;
  const ImageDecoder* named_;
};

std::unique_ptr<Document> open_image(std::string_view bytes, const ImageDecoder* named) {
  return std::make_unique<ImageDocument>(bytes, named);
}

}  // namespace

const DocumentReader* reader_for_name(std::string_view path) {
  static const DocumentReader images{"image", {}, open_image};
  static const std::vector<DocumentReader> others = {
      {.name = "Aseprite",
       .extensions = {".aseprite", ".ase"},
       .open = aseprite::open,
       .is_layered = true,
       .numbers_one_frame = true},
      {.name = "Photoshop",
       .extensions = {".psd", ".psb"},
       .open = open_photoshop,
       .is_layered = true,
       .is_working_file = true},
      {.name = "OpenRaster",
       .extensions = {".ora"},
       .open = open_openraster,
       .is_layered = true,
       .is_working_file = true},
      {.name = "Krita",
       .extensions = {".kra"},
       .open = open_krita,
       .is_layered = true,
       .is_working_file = true,
       .remedy_for_layers = "save it as OpenRaster (.ora)"},
      {.name = "SVG", .extensions = {".svg", ".svgz"}, .is_working_file = true},
  };
  if (path.ends_with(".png") || is_read_image(path)) return &images;
  const std::string extension = extension_of(path);
  for (const DocumentReader& reader : others) {
    if (std::ranges::count(reader.extensions, extension) > 0) return &reader;
  }
  return nullptr;
}

std::vector<bool> visible_layers(std::span<const DocumentLayer> layers) {
  std::vector<bool> visible;
  for (const DocumentLayer& layer : layers) {
    visible.push_back(layer.visible && (layer.parent == no_parent || visible[static_cast<size_t>(layer.parent)]));
  }
  return visible;
}

std::string encode_outline(const Outline& outline) {
  ByteWriter out;
  out.put(outline.size, outline.repeat, outline.pixel_shape, outline.complaint);
  out.put(outline.durations.size(), outline.layers.size(), outline.tags.size(), outline.slices.size());
  for (const int ms : outline.durations) out.put(ms);
  for (const DocumentLayer& layer : outline.layers) out.put(layer.name, layer.parent, layer.visible, layer.has_art);
  for (const Tag& tag : outline.tags) out.put(tag.name, tag.from, tag.to, tag.direction, tag.repeat);
  for (const Slice& slice : outline.slices) {
    out.put(slice.name, slice.has_center, slice.has_pivot, slice.is_marker, slice.keys.size());
    for (const SliceKey& key : slice.keys) out.put(key.frame, key.hidden, key.bounds, key.center, key.pivot);
  }
  return out.take();
}

Outline decode_outline(std::string_view bytes) {
  ByteReader in(bytes);
  const auto fill = [&]<class... Values>(Values&... values) { ((values = in.get<Values>()), ...); };
  Outline outline;
  fill(outline.size, outline.repeat, outline.pixel_shape);
  outline.complaint = in.text();
  outline.durations.resize(in.get<size_t>());
  outline.layers.resize(in.get<size_t>());
  outline.tags.resize(in.get<size_t>());
  outline.slices.resize(in.get<size_t>());
  for (int& ms : outline.durations) fill(ms);
  for (DocumentLayer& layer : outline.layers) {
    layer.name = in.text();
    fill(layer.parent, layer.visible, layer.has_art);
  }
  for (Tag& tag : outline.tags) {
    tag.name = in.text();
    fill(tag.from, tag.to, tag.direction, tag.repeat);
  }
  for (Slice& slice : outline.slices) {
    slice.name = in.text();
    fill(slice.has_center, slice.has_pivot, slice.is_marker);
    slice.keys.resize(in.get<size_t>());
    for (SliceKey& key : slice.keys) fill(key.frame, key.hidden, key.bounds, key.center, key.pivot);
  }
  return outline;
}

}  // namespace spritebake

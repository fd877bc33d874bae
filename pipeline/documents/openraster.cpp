// OpenRaster and Krita files. Both are ZIP archives that hold their picture as mergedimage.png.
//
// OpenRaster also lists its layers in stack.xml, from the top, each with a PNG file. Krita's layers have a format of
// their own, which is not read.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <pugixml.hpp>

#include "base/error.hpp"
#include "codecs/color_profile.hpp"
#include "documents/archive.hpp"
#include "documents/layer_stack.hpp"
#include "documents/readers.hpp"

namespace spritebake {
namespace {

constexpr const char* merged_name = "mergedimage.png";
constexpr uint64_t longest_stack = 16 << 20;

/// A PNG file in an archive. The image size in its header limits how large the inflated member may be.
class ArchivedImage {
 public:
  ArchivedImage(Archive& archive, std::string name) : archive_(&archive), name_(std::move(name)) {
    constexpr size_t header_bytes = 64;
    const std::optional<std::string> start = archive.read_start(name_, header_bytes);
    if (start) size_ = decoder_for_name(".png")->declared_size(*start);
  }

  bool exists() const { return size_.w > 0; }
  Size size() const { return size_; }

  std::string bytes() const {
    // The limit allows for uncompressed 16-bit RGBA, plus a colour profile and other chunks.
    constexpr uint64_t pixel_bytes = 9;
    constexpr uint64_t other_bytes = 16 << 20;
    return archive_->read(name_, size_.area() * pixel_bytes + other_bytes).value();
  }

  static Image decode(std::string_view bytes) { return decoder_for_name(".png")->decode(bytes); }

 private:
  Archive* archive_;
  std::string name_;
  Size size_;
};

class OpenRasterDocument final : public Painting {
 public:
  explicit OpenRasterDocument(std::string_view bytes) : archive_(bytes, type) {
    const std::string text = archive_.read("stack.xml", longest_stack).value_or("");
    pugi::xml_document xml;
    const pugi::xml_node image = xml.load_buffer(text.data(), text.size()) ? xml.child("image") : pugi::xml_node();
    if (!image) throw damaged_image(type, "it has no list of layers");
    outline = {.size = checked_size(image.attribute("w").as_llong(), image.attribute("h").as_llong()),
               .durations = {0}};
    add_layers(image.child("stack"), no_parent);
  }

 private:
  static constexpr std::string_view type = "OpenRaster";

  void add_layers(pugi::xml_node group, int parent) {
    for (pugi::xml_node node = group.last_child(); node; node = node.previous_sibling()) {
      if (node.type() != pugi::node_element) continue;
      const bool is_group = std::string_view(node.name()) == "stack";
      const bool visible = std::string_view(node.attribute("visibility").value()) != "hidden";
      const size_t index = add_layer({node.attribute("name").value(), parent, visible, !is_group});
      stack_.push_back(stack_layer(node));
      files_.emplace_back(node.attribute("src").value());
      if (is_group) add_layers(node, static_cast<int>(index));
    }
  }

  static StackLayer stack_layer(pugi::xml_node node) {
    using enum MixMode;
    static const std::map<std::string_view, MixMode> modes = {{"svg:src-over", normal},
                                                              {"svg:src-atop", normal},
                                                              {"svg:multiply", multiply},
                                                              {"svg:screen", screen},
                                                              {"svg:overlay", overlay},
                                                              {"svg:darken", darken},
                                                              {"svg:lighten", lighten},
                                                              {"svg:color-dodge", color_dodge},
                                                              {"svg:color-burn", color_burn},
                                                              {"svg:hard-light", hard_light},
                                                              {"svg:soft-light", soft_light},
                                                              {"svg:difference", difference},
                                                              {"svg:color", color},
                                                              {"svg:luminosity", luminosity},
                                                              {"svg:hue", hue},
                                                              {"svg:saturation", saturation},
                                                              {"svg:plus", addition}};
    const std::string_view operation = node.attribute("composite-op").as_string("svg:src-over");
    const auto mode = modes.find(operation);
    const double opacity = std::clamp(parse_number<double>(node.attribute("opacity").value()).value_or(1), 0.0, 1.0);
    const auto edge = [&](const char* key) { return std::clamp(node.attribute(key).as_int(), -(1 << 28), 1 << 28); };
    const std::string_view element = node.name();

    StackLayer layer{.mode = mode != modes.end() ? mode->second : normal,
                     .opacity = static_cast<uint8_t>(std::floor(opacity * 255 + 0.5)),
                     .keeps_alpha = operation == "svg:src-atop" || node.attribute("alpha-preserve").as_bool(),
                     .box = {edge("x"), edge("y")}};
    layer.passes_through = element == "stack" && std::string_view(node.attribute("isolation").value()) == "auto" &&
                           operation == "svg:src-over" && layer.opacity == 255;
    if (mode == modes.end()) layer.obstacle = "has the blend mode " + in_quotes(operation);
    if (element != "stack" && (element != "layer" || !to_lower(node.attribute("src").value()).ends_with(".png")))
      layer.obstacle = "is no layer of pixels";
    return layer;
  }

  std::optional<Image> stored_picture() override {
    const ArchivedImage merged(archive_, merged_name);
    // MyPaint's merged image may cover a different area than the canvas.
    if (merged.size() != outline.size) return std::nullopt;
    const std::string bytes = merged.bytes();
    unusual_colors = spritebake::unusual_colors(bytes);
    return ArchivedImage::decode(bytes);
  }

  /// Each layer's size is in its own PNG file. Those files are not opened until the layers have to be drawn.
  std::span<const StackLayer> stack() override {
    for (size_t i = 0; i < stack_.size(); ++i) {
      StackLayer& layer = stack_[i];
      if (!outline.layers[i].has_art || layer.pixels || !layer.obstacle.empty()) continue;
      const ArchivedImage image(archive_, files_[i]);
      if (!image.exists())
        throw damaged_image(type, fmt::format("the layer {} has no pixels", in_quotes(outline.layers[i].name)));
      layer.box = rect_of(image.size(), layer.box.corner());
      layer.pixels = [image] { return ArchivedImage::decode(image.bytes()); };
    }
    return stack_;
  }

  Archive archive_;
  std::vector<StackLayer> stack_;
  /// The name of each layer's PNG file in the archive.
  std::vector<std::string> files_;
};

class KritaDocument final : public Document {
 public:
  explicit KritaDocument(std::string_view bytes) : archive_(bytes, "Krita"), merged_(archive_, merged_name) {
    if (!merged_.exists())
      throw Error({}, "this file holds no merged picture", "save it again as .kra in a recent Krita");
    outline = {.size = merged_.size(), .durations = {0}};
  }

  void draw(const std::vector<bool>& /*layers*/, const FrameSink& sink) override {
    const std::string bytes = merged_.bytes();
    unusual_colors = spritebake::unusual_colors(bytes);
    sink(ArchivedImage::decode(bytes));
  }

 private:
  Archive archive_;
  ArchivedImage merged_;
};

}  // namespace

std::unique_ptr<Document> open_openraster(std::string_view bytes, const ImageDecoder* /*named*/) {
  return std::make_unique<OpenRasterDocument>(bytes);
}

std::unique_ptr<Document> open_krita(std::string_view bytes, const ImageDecoder* /*named*/) {
  return std::make_unique<KritaDocument>(bytes);
}

}  // namespace spritebake

// A Photoshop file as a document: its stored picture, and those of its layers that can be drawn without Photoshop.
#include <algorithm>

#include "codecs/color_profile.hpp"
#include "codecs/metadata.hpp"
#include "documents/layer_stack.hpp"
#include "documents/photoshop_file.hpp"
#include "documents/readers.hpp"

namespace spritebake {
namespace photoshop {
namespace {

/// The kind of a layer record, according to its section divider block, "lsct".
enum class Role : uint8_t { art, group, group_start };

std::string_view block_of(const Layer& layer, const Words& keys) {
  for (const std::string_view key : keys) {
    if (const auto found = layer.blocks.find(key); found != layer.blocks.end()) return found->second;
  }
  return {};
}

bool has_any_block(const Layer& layer, const Words& keys) {
  return std::ranges::any_of(keys, [&](std::string_view key) { return layer.blocks.contains(key); });
}

bool is_fill_or_shape(const Layer& layer) { return has_any_block(layer, {"SoCo", "GdFl", "PtFl", "vscg"}); }

Role role_of(const Layer& layer) {
  const uint32_t type = big_endian_at(block_of(layer, {"lsdk", "lsct"}), 0);
  return type == 3 ? Role::group_start : type == 1 || type == 2 ? Role::group : Role::art;
}

std::optional<MixMode> mode_named(std::string_view key) {
  using enum MixMode;
  static const std::map<std::string_view, MixMode> modes = {
      {"norm", normal},      {"pass", normal},       {"mul ", multiply},    {"scrn", screen},     {"over", overlay},
      {"dark", darken},      {"lite", lighten},      {"div ", color_dodge}, {"idiv", color_burn}, {"hLit", hard_light},
      {"sLit", soft_light},  {"diff", difference},   {"smud", exclusion},   {"hue ", hue},        {"sat ", saturation},
      {"colr", color},       {"lum ", luminosity},   {"lddg", addition},    {"fsub", subtract},   {"fdiv", divide},
      {"lbrn", linear_burn}, {"lLit", linear_light}, {"pLit", pin_light}};
  const auto found = modes.find(key);
  return found != modes.end() ? std::optional(found->second) : std::nullopt;
}

/// Effects are stored as a tree of named values. Only their on/off switches matter here, so this searches for those.
bool has_effects(const Layer& layer) {
  using namespace std::string_view_literals;
  const std::string_view effects = block_of(layer, {"lmfx", "lfx2", "lfxs"});
  if (effects.empty()) return layer.blocks.contains("lrFX");
  return effects.find("masterFXSwitchbool\0"sv) == std::string_view::npos &&
         effects.find("enabbool\1") != std::string_view::npos;
}

/// Returns why we cannot draw the layer, as a phrase that completes "the layer ...". Empty if we can draw it.
/// `fill` is the layer's fill opacity, which applies to its pixels but not to its effects.
std::string_view obstacle_of(const Layer& layer, std::optional<MixMode> mode, int fill) {
  using enum MixMode;
  if (has_any_block(layer, {"brit", "levl", "curv", "expA", "vibA", "hue ", "hue2", "blnc", "blwh", "phfl", "mixr",
                            "clrL", "nvrt", "post", "thrs", "grdm", "selc"}))
    return "is an adjustment layer";
  if (has_any_block(layer, {"artb", "artd", "abdd"})) return "is an artboard";
  if (has_effects(layer)) return "has layer effects";

  // A shape layer's stored pixels are already clipped to its path.
  const bool is_fill = is_fill_or_shape(layer);
  const std::string_view path = block_of(layer, {"vsms", "vmsk"});
  const bool has_path = !path.empty() && (big_endian_at(path, 4) & 4U) == 0;
  if (is_fill && layer.box.empty()) return "is a fill with no stored pixels";
  if (has_path && !is_fill && std::ranges::none_of(layer.masks, &Mask::is_from_path)) return "has a vector mask";
  if (layer.has_mask_parameters) return "has a mask with a density or a feather";

  if (!mode) return "has an uncommon blend mode";
  const bool fill_changes_mode = mode == color_dodge || mode == color_burn || mode == addition || mode == linear_burn ||
                                 mode == linear_light || mode == difference;
  const bool clips_apart = block_of(layer, {"clbl"}).starts_with('\0') && mode != normal;
  if (layer.has_blend_ranges || big_endian_at(block_of(layer, {"knko"}), 0, 1) != 0 || clips_apart ||
      !block_of(layer, {"brst"}).empty() || (fill < 255 && fill_changes_mode))
    return "has advanced blending options";
  return {};
}

/// Copies one plane into its channel of `image`. The first `colors` planes are grey or RGB, and the next is alpha.
void set_channel(Image& image, size_t plane, size_t colors, std::span<const uint8_t> samples) {
  const std::span<Rgba> pixels = image.pixels();
  const auto set = [&](uint8_t Rgba::*channel) {
    for (size_t i = 0; i < pixels.size(); ++i) pixels[i].*channel = samples[i];
  };
  if (plane == colors) return set(&Rgba::a);
  if (plane == 0) set(&Rgba::r);
  if (plane == 1 || colors == 1) set(&Rgba::g);
  if (plane == 2 || colors == 1) set(&Rgba::b);
}

/// Removes the white matte that Photoshop blends into the translucent pixels of its merged image.
/// Some other programs add no matte. If any pixel is darker than a blend with white can be, the image is left alone.
void take_white_out(Image& image) {
  constexpr int rounding = 3;
  const auto is_too_dark = [](Rgba pixel) { return std::min({pixel.r, pixel.g, pixel.b}) + pixel.a + rounding < 255; };
  if (std::ranges::any_of(image.pixels(), [&](Rgba pixel) { return pixel.a > 0 && is_too_dark(pixel); })) return;
  for (Rgba& pixel : image.pixels()) {
    if (pixel.a == 0 || pixel.a == 255) continue;
    for (uint8_t* channel : {&pixel.r, &pixel.g, &pixel.b})
      *channel = static_cast<uint8_t>(std::max(0, 255 - ((255 - *channel) * 255 + pixel.a / 2) / pixel.a));
  }
}

class PhotoshopDocument final : public Painting {
 public:
  explicit PhotoshopDocument(std::string_view bytes) : file_(parse(bytes)) {
    outline = {.size = file_.size, .durations = {0}, .pixel_shape = file_.pixel_shape};
    if (!file_.color_profile.empty()) unusual_colors = unusual_icc_profile(file_.color_profile);
    int group = no_parent;
    for (const Layer& layer : file_.layers) {
      const Role role = role_of(layer);
      if (role == Role::group && group == no_parent) throw damaged_image("Photoshop", "a group has no start");
      const size_t index = role == Role::group ? static_cast<size_t>(group) : add_layer({.parent = group});
      stack_.resize(outline.layers.size());
      DocumentLayer& listed = outline.layers[index];
      listed = {layer.name, listed.parent, layer.visible, role == Role::art};
      group = role == Role::group_start ? static_cast<int>(index) : listed.parent;
      if (role != Role::group_start) stack_[index] = stack_layer(layer, role);
    }
    if (group != no_parent) throw damaged_image("Photoshop", "a group has no end");
  }

 private:
  std::span<const StackLayer> stack() override { return stack_; }

  std::optional<Image> stored_picture() override {
    if (file_.picture.empty()) return std::nullopt;
    Image image;
    const size_t planes = file_.colors + (file_.picture_has_alpha ? 1 : 0);
    decode_planes(file_, file_.picture, file_.size, file_.channel_count, planes, [&](size_t plane, auto samples) {
      if (plane == 0) image = Image(file_.size, white_pixel);
      set_channel(image, plane, file_.colors, samples);
    });
    if (file_.picture_has_alpha) take_white_out(image);
    return image;
  }

  StackLayer stack_layer(const Layer& layer, Role role) const {
    const std::string_view group_mode = bytes_at(block_of(layer, {"lsdk", "lsct"}), 8, 4);
    const std::string_view key = role == Role::group && !group_mode.empty() ? group_mode : layer.blend_mode;
    const std::optional<MixMode> mode = mode_named(key);
    const std::string_view fill_block = block_of(layer, {"iOpa"});
    const int fill = fill_block.empty() ? 255 : static_cast<uint8_t>(fill_block.front());
    StackLayer result{.mode = mode.value_or(MixMode::normal),
                      .opacity = static_cast<uint8_t>(times(layer.opacity, fill)),
                      .passes_through = role == Role::group && key == "pass",
                      .is_clipped = layer.is_clipped,
                      .box = layer.box,
                      .pixels = [this, &layer] { return pixels_of(layer); },
                      .obstacle = std::string(obstacle_of(layer, mode, fill))};
    if (const Mask* mask = mask_of(layer))
      result.mask = [this, &layer, mask](Image& image, Point at) { apply_mask(layer, *mask, image, at); };
    return result;
  }

  /// The mask to apply to the layer, or null. A disabled mask is ignored, and so is one made from a shape's own path.
  static const Mask* mask_of(const Layer& layer) {
    const bool is_shape = is_fill_or_shape(layer);
    const auto found = std::ranges::find_if(
        layer.masks, [&](const Mask& mask) { return mask.is_enabled && !(is_shape && mask.is_from_path); });
    return found != layer.masks.end() ? &*found : nullptr;
  }

  Image pixels_of(const Layer& layer) const {
    Image image;
    for (size_t plane = 0; plane <= file_.colors; ++plane) {
      const auto data = layer.channels.find(plane == file_.colors ? alpha_channel : static_cast<int>(plane));
      if (data == layer.channels.end() && plane == file_.colors) break;
      if (data == layer.channels.end()) throw damaged_image("Photoshop", "a layer lacks a channel");
      decode_planes(file_, data->second, layer.box.size(), 1, 1, [&](size_t, auto samples) {
        if (plane == 0) image = Image(layer.box.size(), white_pixel);
        set_channel(image, plane, file_.colors, samples);
      });
    }
    return image;
  }

  void apply_mask(const Layer& layer, const Mask& mask, Image& image, Point at) const {
    const auto fade = [&](size_t, std::span<const uint8_t> samples) {
      for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
          const Point in_mask{at.x + x - mask.box.x, at.y + y - mask.box.y};
          const bool is_inside = in_mask.x >= 0 && in_mask.y >= 0 && in_mask.x < mask.box.w && in_mask.y < mask.box.h;
          const uint8_t share =
              is_inside ? samples[Size{mask.box.w, in_mask.y}.count() + static_cast<size_t>(in_mask.x)] : mask.outside;
          image.at(x, y).a = static_cast<uint8_t>(times(image.at(x, y).a, share));
        }
      }
    };
    mask.box.empty() ? fade(0, {}) : decode_planes(file_, layer.channels.at(mask.channel), mask.box.size(), 1, 1, fade);
  }

  File file_;
  std::vector<StackLayer> stack_;
};

}  // namespace
}  // namespace photoshop

std::unique_ptr<Document> open_photoshop(std::string_view bytes, const ImageDecoder* /*named*/) {
  return std::make_unique<photoshop::PhotoshopDocument>(bytes);
}

}  // namespace spritebake

#include "documents/layer_stack.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "image/blend.hpp"

namespace spritebake {
namespace {

/// Photoshop's own limit.
constexpr size_t most_layers = 8000;
constexpr int deepest_nesting = 64;
/// A file's size does not bound the work, since a layer of one colour takes almost no bytes.
constexpr uint64_t most_drawn_pixels = uint64_t{1} << 31;

/// Pixels with their place on the canvas.
struct Placed {
  Rect box;
  Image pixels;
};

void lay_over(Placed& target, Placed source, const StackLayer& layer, bool keeps_alpha) {
  const Rect area = intersect(target.box, source.box);
  for (int y = area.y; y < area.bottom(); ++y) {
    const std::span<Rgba> below = target.pixels.run(area.x - target.box.x, y - target.box.y, area.w);
    const std::span<Rgba> above = source.pixels.run(area.x - source.box.x, y - source.box.y, area.w);
    for (size_t x = 0; x < below.size() && (keeps_alpha || layer.mode != MixMode::normal); ++x) {
      if (above[x].a == 0 || below[x].a == 0) continue;
      const Rgba mixed = mixed_color(below[x], above[x], layer.mode);
      if (keeps_alpha) {
        below[x] = moved_towards(below[x], mixed, times(above[x].a, layer.opacity));
      } else {
        above[x] = moved_towards(above[x], mixed, below[x].a);
      }
    }
    if (!keeps_alpha) blend_pixels(below, above, Blend::over, layer.opacity);
  }
}

/// Interpolates each pixel of `before` towards `after`, by the alpha of `weights`. The three images have the same size.
void fade_between(Image& before, const Image& after, const Image& weights) {
  for (size_t i = 0; i < before.pixels().size(); ++i) {
    Rgba& from = before.pixels()[i];
    const Rgba to = after.pixels()[i];
    const int old_share = from.a * (255 - weights.pixels()[i].a);
    const int new_share = to.a * weights.pixels()[i].a;
    const int total = old_share + new_share;
    const auto mean = [&](int a, int b) {
      return static_cast<uint8_t>(total == 0 ? 0 : (a * old_share + b * new_share + total / 2) / total);
    };
    from = {mean(from.r, to.r), mean(from.g, to.g), mean(from.b, to.b), static_cast<uint8_t>((total + 127) / 255)};
  }
}

class StackPainter {
 public:
  StackPainter(const Outline& outline, std::span<const StackLayer> stack, const std::vector<bool>& chosen)
      : outline_(outline), stack_(stack), inside_(stack.size() + 1), shows_(stack.size()), reach_(stack.size() + 1) {
    for (size_t i = 0; i < stack.size(); ++i) inside_[slot_of_parent(i)].push_back(i);
    // A group comes before its children, so going backwards completes a group's `reach_` before the group is visited.
    size_t count = 0;
    for (size_t i = stack.size(); i-- > 0;) {
      if (outline.layers[i].has_art && chosen[i]) {
        shows_[i] = true;
        reach_[i] = intersect(stack[i].box, rect_of(outline.size));
        ++count;
      }
      if (!shows_[i]) continue;
      reach_[slot_of_parent(i)] = unite(reach_[slot_of_parent(i)], reach_[i]);
      if (outline.layers[i].parent != no_parent) shows_[slot_of_parent(i)] = true;
    }
    is_one_layer_ = count == 1;
  }

  Patch draw() {
    Placed canvas{reach_.back(), Image(reach_.back().size())};
    draw_inside(stack_.size(), canvas);
    return {outline_.size, canvas.box.corner(), std::move(canvas.pixels)};
  }

 private:
  /// The index of the layer's parent in `inside_` and `reach_`. Their last entry stands for the canvas.
  size_t slot_of_parent(size_t layer) const {
    const int parent = outline_.layers[layer].parent;
    return parent == no_parent ? stack_.size() : static_cast<size_t>(parent);
  }

  [[noreturn]] void refuse(size_t layer, std::string_view obstacle) const {
    throw Error({},
                fmt::format("the layer {} {}, which only its own program can draw",
                            in_quotes(outline_.layers[layer].name), obstacle),
                R"(rasterise or merge it, "hide" it in the rule's "layers", or use the whole picture as saved)");
  }

  /// Whether `group` is a pass-through group with a layer whose blend mode would act on what lies below the group.
  bool blends_through(size_t group) const {
    return stack_[group].passes_through && std::ranges::any_of(inside_[group], [&](size_t layer) {
             return shows_[layer] && !stack_[layer].is_clipped &&
                    (stack_[layer].mode != MixMode::normal || blends_through(layer));
           });
  }

  void count_work(size_t layer, const Rect& box) {
    if (!stack_[layer].obstacle.empty()) refuse(layer, stack_[layer].obstacle);
    work_ += box.size().area();
    if (work_ <= most_drawn_pixels) return;
    throw Error({}, "this file's layers are past the limit of " + count_of(most_drawn_pixels, "pixel"), "merge some");
  }

  /// Draws a layer or a group in isolation, and applies its mask.
  Placed draw_alone(size_t index) {
    const StackLayer& layer = stack_[index];
    const bool is_group = !outline_.layers[index].has_art;
    Placed own{is_group ? reach_[index] : layer.box, {}};
    count_work(index, own.box);
    if (is_group) {
      own.pixels = Image(own.box.size());
      draw_inside(index, own);
    } else if (!own.box.empty()) {
      own.pixels = layer.pixels();
    }
    if (layer.mask && !own.box.empty()) layer.mask(own.pixels, own.box.corner());
    return own;
  }

  void pass_through(size_t index, Placed& target) {
    const StackLayer& group = stack_[index];
    count_work(index, target.box);
    if (group.opacity == 255 && !group.mask) return draw_inside(index, target);
    Placed after = target;
    draw_inside(index, after);
    Image weights(target.box.size(), {0, 0, 0, group.opacity});
    if (group.mask) group.mask(weights, target.box.corner());
    fade_between(target.pixels, after.pixels, weights);
  }

  /// Draws a clipped layer without its base layer.
  /// The base's alpha still masks it, so it keeps the shape that it has in the whole picture.
  void draw_within_base(size_t index, size_t base, Placed& target) {
    std::vector<bool> chosen(stack_.size());
    chosen[base] = true;
    for (size_t i = base + 1; i < stack_.size(); ++i)
      chosen[i] = outline_.layers[i].visible && slot_of_parent(i) < i && chosen[slot_of_parent(i)];
    const Placed shape = StackPainter(outline_, stack_, chosen).draw_alone(base);
    Placed own = draw_alone(index);
    if (own.box.empty()) return;
    blend_pixels(own.pixels.pixels(), crop(shape.pixels, own.box.moved({-shape.box.x, -shape.box.y})).pixels(),
                 Blend::mask, 255);
    lay_over(target, std::move(own), stack_[index], false);
  }

  void draw_inside(size_t group, Placed& target) {
    const std::vector<size_t>& layers = inside_[group];
    for (size_t next = 0; next < layers.size();) {
      const size_t base = layers[next++];
      std::vector<size_t> clipped;
      for (; next < layers.size() && stack_[layers[next]].is_clipped; ++next) {
        if (shows_[layers[next]]) clipped.push_back(layers[next]);
      }
      if (!shows_[base]) {
        if (is_one_layer_ && !clipped.empty()) draw_within_base(clipped.front(), base, target);
      } else if (stack_[base].passes_through && clipped.empty()) {
        pass_through(base, target);
      } else {
        if (blends_through(base)) refuse(clipped.front(), "is clipped to a group whose blend modes pass through");
        Placed own = draw_alone(base);
        for (const size_t index : clipped) lay_over(own, draw_alone(index), stack_[index], true);
        lay_over(target, std::move(own), stack_[base], stack_[base].keeps_alpha && !is_one_layer_);
      }
    }
  }

  const Outline& outline_;
  std::span<const StackLayer> stack_;
  /// For each group, its layers from the bottom.
  std::vector<std::vector<size_t>> inside_;
  /// Whether the layer is chosen, or the group holds one that is.
  std::vector<bool> shows_;
  /// The part of the canvas that each layer or group can change.
  std::vector<Rect> reach_;
  bool is_one_layer_ = false;
  uint64_t work_ = 0;
};

}  // namespace

size_t Painting::add_layer(DocumentLayer layer) {
  int depth = 0;
  for (int group = layer.parent; group != no_parent; group = outline.layers[static_cast<size_t>(group)].parent) ++depth;
  if (outline.layers.size() == most_layers || depth > deepest_nesting) {
    throw Error({},
                fmt::format("this file is past the limit of {}, in groups {} deep", count_of(most_layers, "layer"),
                            deepest_nesting),
                "merge some");
  }
  outline.layers.push_back(std::move(layer));
  return outline.layers.size() - 1;
}

Patch Painting::picture_of(const std::vector<bool>& layers) {
  const std::vector<bool> visible = visible_layers(outline.layers);
  bool is_as_saved = true;
  for (size_t i = 0; i < layers.size(); ++i)
    is_as_saved = is_as_saved && (!outline.layers[i].has_art || layers[i] == visible[i]);
  if (std::optional<Image> stored = is_as_saved ? stored_picture() : std::nullopt)
    return whole_patch(std::move(*stored));
  if (layers.empty()) throw Error({}, "this file holds neither a picture nor a layer", "save it again");
  return StackPainter(outline, stack(), layers).draw();
}

void Painting::draw(const std::vector<bool>& layers, const FrameSink& sink) {
  Patch picture = picture_of(layers);
  sink(picture.is_whole() ? std::move(picture.pixels) : expand(picture));
}

void Painting::draw_parts(const std::vector<bool>& layers, const std::function<void(Patch)>& sink) {
  sink(picture_of(layers));
}

}  // namespace spritebake

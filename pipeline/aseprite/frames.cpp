#include "aseprite/frames.hpp"

#include <algorithm>
#include <tuple>

#include "aseprite/cel_reader.hpp"
#include "base/text.hpp"

namespace spritebake::aseprite {
namespace {

/// All frames are in memory at once, which this keeps to a gigabyte.
constexpr size_t most_canvas_pixels = size_t{1} << 28;
/// A linked cel takes 24 bytes of the file and may cover the canvas, so the file's size does not bound the work.
constexpr size_t most_drawn_pixels = size_t{1} << 31;

/// A cel, or a group that is drawn apart.
struct Step {
  size_t layer = 0;
  /// Null for a group.
  const Cel* cel = nullptr;
  std::vector<Step> inside;
};

/// Steps are drawn in the order of these keys. The Background layer is first whatever the z-indices say.
///
/// A z-index moves a cel by that many layers, and past the one that it lands on. Hidden and empty layers count. Where
/// groups are drawn apart, only the layer's siblings count, so a whole group is one step. Otherwise a group and each
/// layer in it count, as they do in the file.
std::tuple<bool, int, int> drawing_order(const Step& step, const Document& document) {
  const Layer& layer = document.layers[step.layer];
  const int position = document.blends_groups ? layer.siblings_below : static_cast<int>(step.layer);
  const int z_index = step.cel != nullptr ? step.cel->z_index : 0;
  return {!layer.background, position + z_index, z_index};
}

void sort_steps(std::vector<Step>& steps, const Document& document) {
  std::ranges::sort(steps, {}, [&](const Step& step) { return drawing_order(step, document); });
  for (Step& step : steps) sort_steps(step.inside, document);
}

void check_pixel_total(size_t count, size_t most, std::string_view what) {
  if (count <= most) return;
  throw Error({}, fmt::format("this file's {} are past the limit of {} in all", what, count_of(most, "pixel")),
              "split it into several files, or make the canvas smaller");
}

class Painter {
 public:
  Painter(const Document& document, const std::vector<bool>& drawn)
      : document_(document), drawn_(drawn), cels_(document) {}

  std::vector<Patch> draw_all() {
    check_pixel_total(document_.size.area() * document_.frames.size(), most_canvas_pixels, "frames");
    for (const StoredFrame& frame : document_.frames) count_work(steps_of(frame), 1);
    std::vector<Patch> frames;
    frames.reserve(document_.frames.size());
    for (const StoredFrame& frame : document_.frames) {
      frames.push_back(trim(draw(steps_of(frame), document_.palettes[frame.palette]), rect_of(document_.size)));
    }
    return frames;
  }

 private:
  /// Cels come in the order of their layers, so a group that has a step already has the last.
  std::vector<Step>& steps_in(int group, std::vector<Step>& top) const {
    if (group == no_parent || !document_.blends_groups) return top;
    const auto layer = static_cast<size_t>(group);
    std::vector<Step>& siblings = steps_in(document_.layers[layer].parent, top);
    if (siblings.empty() || siblings.back().layer != layer) siblings.push_back({layer, nullptr, {}});
    return siblings.back().inside;
  }

  std::vector<Step> steps_of(const StoredFrame& frame) const {
    std::vector<Step> steps;
    for (const auto& [index, cel] : frame.cels) {
      const Layer& layer = document_.layers[index];
      if (!drawn_[index] || layer.reference || cels_.box_of(cel).empty()) continue;
      steps_in(layer.parent, steps).push_back({index, &cel, {}});
    }
    sort_steps(steps, document_);
    return steps;
  }

  /// `depth` canvases are in memory while these steps are drawn.
  void count_work(const std::vector<Step>& steps, size_t depth) {
    check_pixel_total(depth * document_.size.area(), most_canvas_pixels, "nested groups");
    for (const Step& step : steps) {
      if (step.cel == nullptr) count_work(step.inside, depth + 1);
      work_ += step.cel == nullptr ? document_.size.area()
                                   : std::max(step.cel->grid.size.area(), cels_.box_of(*step.cel).size().area());
      check_pixel_total(work_, most_drawn_pixels, "cels");
    }
  }

  Image draw(const std::vector<Step>& steps, const Palette& palette) {
    Image canvas(document_.size);
    for (const Step& step : steps) {
      const Layer& layer = document_.layers[step.layer];
      const bool is_group = step.cel == nullptr;
      const Image pixels = is_group ? draw(step.inside, palette) : cels_.read(*step.cel, palette);
      const Rect box = is_group ? rect_of(document_.size) : cels_.box_of(*step.cel);
      const int opacity = is_group ? layer.opacity : scaled(layer.opacity, step.cel->opacity);
      const Mode mode = document_.depth == Depth::grey && needs_color(layer.mode) ? Mode::normal : layer.mode;
      for (int y = 0; y < box.h; ++y) mix_pixels(canvas.run(box.x, box.y + y, box.w), pixels.row(y), mode, opacity);
    }
    return canvas;
  }

  const Document& document_;
  const std::vector<bool>& drawn_;
  CelReader cels_;
  size_t work_ = 0;
};

}  // namespace

std::vector<Patch> draw_frames(const Document& document, const std::vector<bool>& drawn) {
  return Painter(document, drawn).draw_all();
}

}  // namespace spritebake::aseprite

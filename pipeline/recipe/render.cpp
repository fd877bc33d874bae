#include "recipe/render.hpp"

#include <algorithm>
#include <unordered_map>
#include <variant>

#include "formula/program.hpp"
#include "image/edges.hpp"
#include "image/recolor.hpp"
#include "image/scale.hpp"

namespace spritebake {
namespace {

/// Blends `source`, whose corner lies at `at`, onto the part of `target` that it covers.
void blend_image(Image& target, const Image& source, Point at, const Layer& layer) {
  const Rect area = intersect(rect_of(source.size(), at), rect_of(target.size()));
  const bool one_run = area.w == target.width() && area.w == source.width();
  const int rows = one_run ? area.h : 1;
  for (int y = area.y; y < area.bottom(); y += rows) {
    blend_pixels(target.run(area.x, y, area.w * rows), source.run(area.x - at.x, y - at.y, area.w * rows), layer.mode,
                 layer.opacity);
  }
}

void blend_layer(Image& target, const Patch& source, const Layer& layer) {
  const Rect box = source.box().moved(layer.at);
  const Rect all = rect_of(target.size());
  if (ignores_clear_source(layer.mode) || intersect(box, all) == all) {
    blend_image(target, source.pixels, box.corner(), layer);
  } else {
    blend_image(target, crop(source.pixels, all.moved({-box.x, -box.y})), {}, layer);
  }
}

bool is_copied_onto_clear(const Layer& layer, Size canvas) {
  return layer.mode == Blend::pygame_over && layer.opacity == 255 && layer.at == Point{} &&
         layer.recipe->size == canvas;
}

class Renderer {
 public:
  explicit Renderer(PixelSource& leaves) : leaves_(leaves) {}

  SharedPatch draw(const Node& recipe) {
    return std::visit([&](const auto& operation) { return this->draw(recipe, operation); }, recipe.operation);
  }

 private:
  /// Renders a node's input. A stack or formula that has several users is drawn only once within this recipe, and once
  /// for all recipes if the pixel source keeps it. Otherwise a chain of stacks that each use the next one twice would
  /// take exponential time.
  SharedPatch input(const Recipe& recipe) {
    const auto& operation = recipe->operation;
    const bool is_costly =
        std::holds_alternative<node::Stack>(operation) || std::holds_alternative<node::Formula>(operation);
    if (recipe.use_count() == 1 || !is_costly) return draw(*recipe);
    SharedPatch& pixels = shared_[recipe->key];
    if (!pixels) pixels = leaves_.kept(recipe->key);
    if (!pixels) {
      pixels = draw(*recipe);
      leaves_.keep(recipe->key, pixels);
    }
    return pixels;
  }

  SharedPatch draw(const Node& recipe, const node::Cell& cell) { return leaves_.cell(recipe.key, cell); }

  SharedPatch draw(const Node& /*recipe*/, const node::JobImage& image) { return leaves_.job_image(image); }

  SharedPatch draw(const Node& recipe, const node::Solid& solid) {
    return share(solid.color == clear_pixel ? Patch{recipe.size} : whole_patch(Image(recipe.size, solid.color)));
  }

  SharedPatch draw(const Node& /*recipe*/, const node::Formula& leaf) {
    return share(whole_patch(formula::evaluate(*leaf.program)));
  }

  SharedPatch draw(const Node& recipe, const node::Drawn& leaf) { return leaves_.drawing(recipe, leaf); }

  SharedPatch draw(const Node& /*recipe*/, const node::Decorate& decorate) {
    return share(drawn_with(decorate.effects, *input(decorate.input)));
  }

  SharedPatch draw(const Node& recipe, const node::Tint& tint) {
    const SharedPatch source = input(tint.input);
    Patch out{recipe.size, source->offset, Image::uninitialised(source->pixels.size())};
    tint_pixels(out.pixels.pixels(), source->pixels.pixels(), tint.color, tint.rounding);
    return share(std::move(out));
  }

  SharedPatch draw(const Node& /*recipe*/, const node::Recolor& recolor) {
    const SharedPatch source = input(recolor.input);
    const SwapTable& table = *recolor.table;
    Patch out = table.paints_margins ? whole_patch(expand(*source)) : *source;
    recolor_pixels(out.pixels.pixels(), out.pixels.pixels(), table.swaps, table.match);
    return share(std::move(out));
  }

  SharedPatch draw(const Node& /*recipe*/, const node::Ramp& ramp) {
    Patch out = *input(ramp.input);
    ramp_pixels(out.pixels.pixels(), ramp.colors);
    return share(std::move(out));
  }

  SharedPatch draw(const Node& /*recipe*/, const node::Mirror& mirror) {
    Patch out = *input(mirror.input);
    for (int y = 0; y < out.pixels.height(); ++y) std::ranges::reverse(out.pixels.row(y));
    out.offset.x = out.size.w - out.box().right();
    return share(std::move(out));
  }

  SharedPatch draw(const Node& recipe, const node::Scale& scale) {
    const Image source = expand(*input(scale.input));
    return share(whole_patch(scale.coverage ? resampled_under(expand(*input(scale.coverage)), source, recipe.size)
                                            : resampled(source, recipe.size, scale.filter)));
  }

  SharedPatch draw(const Node& recipe, const node::Trim& trim) {
    const SharedPatch source = input(trim.input);
    const Rect box = box_above(source->pixels, trim.threshold);
    if (box.empty()) return share({recipe.size});
    return share({recipe.size, box.moved(source->offset).corner(), crop(source->pixels, box)});
  }

  SharedPatch draw(const Node& recipe, const node::Mosaic& mosaic) {
    Image canvas(recipe.size);
    const int by = mosaic.extrude;
    for (const Layer& layer : mosaic.layers) {
      const Image pixels = expand(*input(layer.recipe));
      paste(canvas, by > 0 ? extruded(pixels, by) : pixels, {layer.at.x - by, layer.at.y - by});
    }
    return share(whole_patch(std::move(canvas)));
  }

  SharedPatch draw(const Node& /*recipe*/, const node::Exact& exact) { return input(exact.input); }

  SharedPatch draw(const Node& recipe, const node::Stack& stack) {
    std::span<const Layer> layers = stack.layers;
    Image canvas;
    if (!layers.empty() && is_copied_onto_clear(layers.front(), recipe.size)) {
      canvas = expand(*input(layers.front().recipe));
      layers = layers.subspan(1);
    } else {
      canvas = Image(recipe.size);
    }
    for (const Layer& layer : layers) blend_layer(canvas, *input(layer.recipe), layer);
    return share(whole_patch(std::move(canvas)));
  }

  PixelSource& leaves_;
  std::unordered_map<Digest, SharedPatch, DigestHash> shared_;
};

}  // namespace

SharedPatch render(const Node& recipe, PixelSource& leaves) { return Renderer(leaves).draw(recipe); }

}  // namespace spritebake

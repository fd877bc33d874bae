#include "recipe/recipe.hpp"

#include <algorithm>
#include <climits>
#include <map>
#include <tuple>
#include <unordered_set>

#include "base/per_thread.hpp"
#include "formula/program.hpp"

namespace spritebake {
namespace {

template <class Operation>
Recipe make(const Digest& key, Size size, int depth, Operation operation) {
  return std::make_shared<const Node>(Node{key, size, depth, std::move(operation)});
}

std::vector<Recipe> inputs_of(const Node& recipe) {
  return std::visit(
      [](const auto& operation) {
        std::vector<Recipe> inputs;
        if constexpr (requires { operation.input; }) inputs.push_back(operation.input);
        if constexpr (requires { operation.coverage; }) {
          if (operation.coverage) inputs.push_back(operation.coverage);
        }
        if constexpr (requires { operation.job; }) inputs = operation.job->inputs;
        if constexpr (requires { operation.layers; }) {
          for (const Layer& layer : operation.layers) inputs.push_back(layer.recipe);
        }
        return inputs;
      },
      recipe.operation);
}

Recipe drawn_at(node::Drawn leaf, Size size) {
  const Digest key = hash_of("drawn", leaf.art, size);
  return make(key, size, 1, std::move(leaf));
}

/// Returns the position of an edge after a length is stretched from `from` to `to`.
/// Halves round up on both sides of 0, so that shifting a layer across 0 does not change its size.
int stretched_edge(int edge, int from, int to) {
  const int64_t twice = 2 * int64_t{edge} * to + from;
  const int64_t step = 2 * int64_t{from};
  const int64_t far = INT_MAX / 2;
  return static_cast<int>(std::clamp(twice / step - (twice % step < 0 ? 1 : 0), -far, far));
}

/// Rebuilds a recipe at another size, by passing that size down to its vector (`Drawn`) leaves.
class Redrawer {
 public:
  /// Returns null if the recipe cannot be redrawn, as when it has a leaf that is not vector art.
  Recipe at_size(const Node& recipe, Size size) {
    return std::visit([&](const auto& operation) { return this->redraw(operation, recipe, size); }, recipe.operation);
  }

 private:
  template <class Operation>
  Recipe redraw(const Operation& operation, const Node& recipe, Size size) {
    if constexpr (std::is_same_v<Operation, node::Drawn>) {
      return drawn_at(operation, size);
    } else if constexpr (std::is_same_v<Operation, node::Decorate>) {
      const Effects effects = operation.effects.scaled(static_cast<double>(size.w) / recipe.size.w);
      const Size margins = with_margins({}, effects.margins());
      Recipe input = at_size(*operation.input, {std::max(size.w - margins.w, 1), std::max(size.h - margins.h, 1)});
      if (input) input = with_effects(std::move(input), effects);
      return input && input->size == size ? input : nullptr;
    } else if constexpr (requires { operation.layers; }) {
      const auto place = std::tuple(&recipe, size.w, size.h);
      if (const auto known = stacks_.find(place); known != stacks_.end()) return known->second;
      std::vector<Layer> layers = layers_at(operation.layers, recipe.size, size);
      return layers.empty() ? nullptr : stacks_[place] = over(operation, size, std::move(layers));
    } else if constexpr (requires { over(operation, Recipe()); }) {
      Recipe input = at_size(*operation.input, size);
      return input ? over(operation, std::move(input)) : nullptr;
    } else {
      return nullptr;
    }
  }

  /// Returns the layers at the new size, or an empty list if any layer cannot be redrawn.
  std::vector<Layer> layers_at(std::span<const Layer> layers, Size from, Size to) {
    std::vector<Layer> result;
    for (const Layer& layer : layers) {
      const Rect box = rect_of(layer.recipe->size, layer.at);
      const Point at{stretched_edge(box.x, from.w, to.w), stretched_edge(box.y, from.h, to.h)};
      Recipe recipe = at_size(*layer.recipe, {std::max(1, stretched_edge(box.right(), from.w, to.w) - at.x),
                                              std::max(1, stretched_edge(box.bottom(), from.h, to.h) - at.y)});
      if (!recipe) return {};
      result.push_back({std::move(recipe), layer.mode, layer.opacity, at});
    }
    for (const Layer& layer : result) check_image_size(layer.recipe->size.w, layer.recipe->size.h);
    return result;
  }

  // Each overload of `over` applies an existing node's operation to new inputs.

  static Recipe over(const node::Tint& tint, Recipe input) {
    return tinted(std::move(input), tint.color, tint.rounding);
  }
  static Recipe over(const node::Recolor& swap, Recipe input) { return recolored(std::move(input), swap.table); }
  static Recipe over(const node::Ramp& ramp, Recipe input) { return ramped(std::move(input), ramp.colors); }
  static Recipe over(const node::Mirror& /*mirror*/, Recipe input) { return mirrored(std::move(input)); }
  static Recipe over(const node::Trim& trim, Recipe input) { return trimmed_above(std::move(input), trim.threshold); }
  static Recipe over(const node::Exact& /*exact*/, Recipe input) { return exact(std::move(input)); }
  static Recipe over(const node::Stack& /*stack*/, Size size, std::vector<Layer> layers) {
    return stacked(size, std::move(layers));
  }
  static Recipe over(const node::Mosaic& tiles, Size size, std::vector<Layer> layers) {
    return mosaic(size, std::move(layers), tiles.extrude);
  }

  /// The stacks that have already been redrawn.
  /// Without this memo, a chain of stacks that each use the next one twice would take exponential time.
  std::map<std::tuple<const Node*, int, int>, Recipe> stacks_;
};

}  // namespace

Digest cell_key(const PatchFacts& facts) { return hash_of("cell", facts); }

Recipe source_cell(const node::Cell& cell) { return make(cell_key(cell.facts), cell.facts.size, 1, cell); }

Recipe solid(Size size, Rgba color) { return make(hash_of("solid", size, color), size, 1, node::Solid{color}); }

Recipe computed(formula::SharedProgram program) {
  const formula::Program& steps = *program;
  return make(steps.key(), steps.size, 1, node::Formula{std::move(program)});
}

Recipe drawn(const Digest& key, Size size, Painter paint) {
  return drawn_at({key, std::make_shared<const Painter>(std::move(paint))}, size);
}

Recipe tinted(Recipe input, Rgba color, Rounding rounding) {
  const Node& below = *input;
  return make(hash_of("tint", below.key, color, rounding), below.size, below.depth + 1,
              node::Tint{std::move(input), color, rounding});
}

SharedSwaps make_swap_table(std::vector<ColorSwap> swaps, Match match) {
  const Digest key = hash_of("swaps", bytes_of(std::span(swaps)), match);
  const bool paints_margins =
      std::ranges::any_of(swaps, [](const ColorSwap& swap) { return swap.from == clear_pixel; });
  return std::make_shared<const SwapTable>(SwapTable{key, std::move(swaps), match, paints_margins});
}

Recipe recolored(Recipe input, SharedSwaps table) {
  const Node& below = *input;
  const Digest key = hash_of("recolor", below.key, table->key);
  return make(key, below.size, below.depth + 1, node::Recolor{std::move(input), std::move(table)});
}

Recipe ramped(Recipe input, std::vector<Rgba> colors) {
  const Node& below = *input;
  const Digest key = hash_of("ramp", below.key, bytes_of(std::span(colors)));
  return make(key, below.size, below.depth + 1, node::Ramp{std::move(input), std::move(colors)});
}

Recipe mirrored(Recipe input) {
  const Node& below = *input;
  return make(hash_of("mirror", below.key), below.size, below.depth + 1, node::Mirror{std::move(input)});
}

Recipe with_effects(Recipe input, const Effects& effects) {
  if (effects.empty()) return input;
  const Node& below = *input;
  const Digest key = hash_of("effects", below.key, effects.outline.has_value(), effects.outline.value_or(Stroke{}),
                             effects.shadow.has_value(), effects.shadow.value_or(Shadow{}));
  return make(key, with_margins(below.size, effects.margins()), below.depth + 1,
              node::Decorate{std::move(input), effects});
}

Recipe scaled(Recipe input, Size size, ScaleFilter filter, Recipe coverage) {
  const Node& below = *input;
  if (below.size == size) return input;
  if (Recipe anew = Redrawer().at_size(below, size)) return anew;
  const Digest key = hash_of("scale", below.key, size, filter, coverage ? coverage->key : Digest{});
  const int depth = std::max(below.depth, coverage ? coverage->depth : 0) + 1;
  return make(key, size, depth, node::Scale{std::move(input), filter, std::move(coverage)});
}

Recipe trimmed_above(Recipe input, int threshold) {
  const Node& below = *input;
  return make(hash_of("trim", below.key, threshold), below.size, below.depth + 1,
              node::Trim{std::move(input), threshold});
}

Recipe mosaic(Size size, std::vector<Layer> layers, int extrude) {
  const Recipe stack = stacked(size, layers);
  return make(hash_of("mosaic", stack->key, extrude), size, stack->depth, node::Mosaic{std::move(layers), extrude});
}

Recipe exact(Recipe input) {
  const Node& below = *input;
  return make(hash_of("exact", below.key), below.size, below.depth + 1, node::Exact{std::move(input)});
}

Recipe stacked(Size size, std::vector<Layer> layers) {
  ByteWriter& key = per_thread([] { return ByteWriter(); });
  key.clear();
  key.put("stack", size);
  int depth = 0;
  for (const Layer& layer : layers) {
    key.put(layer.recipe->key, layer.mode, layer.opacity, layer.at);
    depth = std::max(depth, layer.recipe->depth);
  }
  return make(hash_bytes(key.bytes()), size, depth + 1, node::Stack{std::move(layers)});
}

Recipe cropped(Recipe input, const Rect& area) {
  return stacked(area.size(), {{std::move(input), Blend::replace, 255, {-area.x, -area.y}}});
}

Recipe arranged(const std::vector<std::vector<Recipe>>& rows) {
  std::vector<Layer> layers;
  Rect all;
  for (const std::vector<Recipe>& row : rows) {
    Point at{0, all.h};
    for (const Recipe& recipe : row) {
      layers.push_back({recipe, Blend::replace, 255, at});
      all = unite(all, rect_of(recipe->size, at));
      check_image_size(all.w, all.h);
      at.x += recipe->size.w;
    }
  }
  return stacked(all.size(), std::move(layers));
}

SharedJob make_job(const Digest& parameters, std::vector<Recipe> inputs, std::vector<Size> outputs, Job::Function run) {
  ByteWriter key;
  key.put("job", parameters, bytes_of(std::span(outputs)));
  for (const Recipe& input : inputs) key.put(input->key);
  return std::make_shared<const Job>(
      Job{hash_bytes(key.bytes()), std::move(inputs), std::move(outputs), std::move(run)});
}

Recipe job_image(SharedJob job, size_t index) {
  const Job& work = *job;
  int depth = 0;
  for (const Recipe& input : work.inputs) depth = std::max(depth, input->depth);
  return make(hash_of("job image", work.key, index), work.outputs.at(index), depth + 1,
              node::JobImage{std::move(job), index});
}

std::vector<const node::Cell*> cells_of(const Node& recipe) {
  std::vector<const node::Cell*> cells;
  std::unordered_set<const Node*> visited;
  for (std::vector<const Node*> open = {&recipe}; !open.empty();) {
    const Node* next = open.back();
    open.pop_back();
    if (const auto* cell = std::get_if<node::Cell>(&next->operation)) cells.push_back(cell);
    for (const Recipe& input : inputs_of(*next)) {
      if (visited.insert(input.get()).second) open.push_back(input.get());
    }
  }
  return cells;
}

}  // namespace spritebake

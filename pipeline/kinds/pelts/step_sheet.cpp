#include "kinds/pelts/step_sheet.hpp"

#include <set>

namespace spritebake::pelts {
namespace {

constexpr size_t steps_per_row = 10;

std::string_view verb_of(Blend mode) {
  switch (mode) {
    case Blend::pygame_mask:
    case Blend::faded_mask: return "mask";
    case Blend::pygame_multiply:
    case Blend::weighted_multiply: return "multiply";
    case Blend::pygame_add: return "add";
    case Blend::pygame_subtract: return "subtract";
    case Blend::pygame_min: return "minimum";
    default: return "normal";
  }
}

std::string manner_of(const Layer& layer) {
  if (layer.opacity == 255) return std::string(verb_of(layer.mode));
  return fmt::format("{} at {}%", verb_of(layer.mode), (layer.opacity * 100 + 254) / 255);
}

class StepSheet {
 public:
  StepSheet(const Sitter& sitter, const GameFolder& folder, PeltBuilder& builder)
      : sitter_(sitter), folder_(folder), builder_(builder) {}

  /// A pelt that is nested twice is shown once, or a chain of such would take exponential room.
  void add_coat(const PeltRecipe& recipe, const Palette& palette, size_t depth) {
    if (!shown_.emplace(&recipe, &palette).second) return;
    const std::string_view pose = sitter_.pose->name;
    const Exception* winner = recipe.winner(palette.name(), pose);
    captions_.push_back(
        fmt::format("    {:{}}{} in {}, {}: {}", "", 2 * depth, recipe.name->string(), palette.name(), pose,
                    winner != nullptr ? fmt::format("the exception at {} wins", to_string(winner->place->position()))
                                      : "no exception applies"));
    add_list(recipe.steps_for(palette.name(), pose), palette, depth + 1);
  }

  void add_features(const Features& features) {
    const Recipe pelt = builder_.build({&sitter_.pelt, 1}, *sitter_.palette, sitter_.cat).front();
    Recipe below = pelt;
    for (const Feature& feature : features.layers) {
      const std::string name = feature.name != nullptr ? " " + feature.name->string() : "";
      below = add_step(below, feature.layer, fmt::format("{}{}, {}", feature.what, name, manner_of(feature.layer)), 0);
    }
    if (features.reversed) add_column(below, mirrored(below), "reverse", 0);
  }

  Drawing finish() {
    if (rows_.empty()) rows_.push_back({solid(folder_.sheets.layout().cell, clear_pixel)});
    return {arranged(rows_), std::move(captions_)};
  }

 private:
  void add_list(const Steps& steps, const Palette& palette, size_t depth) {
    Recipe below;
    for (const Step& step : steps) {
      const std::string what = open_step(step, palette, depth);
      const Layer layer{builder_.build_step(step, palette, sitter_.cat), step.mode, step.opacity};
      below = add_step(below, layer,
                       fmt::format("{}, {} ({})", what, manner_of(layer), to_string(step.place->position())), depth);
    }
  }

  /// Adds the steps inside this one, and says what it is.
  std::string open_step(const Step& step, const Palette& palette, size_t depth) {
    const Cat& cat = sitter_.cat;
    if (const auto* steps = std::get_if<Steps>(&step.content)) {
      const size_t first = count_ + 1;
      add_list(*steps, palette, depth + 1);
      return steps->empty() ? "an empty list" : fmt::format("the list of steps {} to {}", first, count_);
    }
    const std::string layer = "layer " + in_quotes(step.place->string());
    if (const auto* pelt = std::get_if<PeltLayer>(&step.content)) {
      const std::string name = pelt_key(cat.resolve(pelt->pelt));
      const Palette& inner = pelt->palette ? *folder_.palettes.find(cat.resolve(*pelt->palette)) : palette;
      add_coat(*folder_.recipes.find(name), inner, depth + 1);
      return fmt::format("{}: pelt {} in {}", layer, name, inner.name());
    }
    const auto& group = std::get<GroupLayer>(step.content);
    std::string what = fmt::format("{}: {} of {}", layer, cat.resolve(group.group), group.sheet);
    if (const std::string_view name = group.color ? cat.resolve(*group.color) : ""; !name.empty()) {
      const Rgba color = *palette.color(name);
      what += fmt::format(" in {} #{:02x}{:02x}{:02x}", name, color.r, color.g, color.b);
      if (color.a != 255) what += fmt::format("{:02x}", color.a);
    }
    return what;
  }

  /// `below` is null for the first of a list. Returns the result.
  Recipe add_step(const Recipe& below, const Layer& layer, const std::string& caption, size_t depth) {
    std::vector<Layer> layers;
    if (below) layers = std::get<node::Stack>(below->operation).layers;
    layers.push_back(layer);
    Recipe result = stacked(layer.recipe->size, std::move(layers));
    add_column(layer.recipe, result, caption, depth);
    return result;
  }

  void add_column(const Recipe& alone, const Recipe& result, const std::string& caption, size_t depth) {
    if (count_ % steps_per_row == 0) rows_.resize(rows_.size() + 2);
    check_image_size(alone->size.w, alone->size.h * std::ssize(rows_));
    rows_[rows_.size() - 2].push_back(alone);
    rows_.back().push_back(result);
    captions_.push_back(fmt::format("{:2}. {:{}}{}", ++count_, "", 2 * depth, caption));
  }

  const Sitter& sitter_;
  const GameFolder& folder_;
  PeltBuilder& builder_;
  std::set<std::pair<const PeltRecipe*, const Palette*>> shown_;
  std::vector<std::vector<Recipe>> rows_;
  std::vector<std::string> captions_;
  size_t count_ = 0;
};

}  // namespace

Drawing lay_out_steps(const Sitter& sitter, const Features* features, const GameFolder& folder, PeltBuilder& builder) {
  StepSheet sheet(sitter, folder, builder);
  sheet.add_coat(*sitter.pelt, *sitter.palette, 0);
  if (features != nullptr) sheet.add_features(*features);
  return sheet.finish();
}

}  // namespace spritebake::pelts

#include "kinds/pelts/pelt_builder.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "kinds/pelts/nesting.hpp"

namespace spritebake::pelts {
namespace {

constexpr std::string_view nested_things = "lists and recipes";

bool is_field(const std::optional<Name>& name) { return name && name->is_field; }

bool reads_field(const Step& step) {
  if (const auto* layer = std::get_if<GroupLayer>(&step.content))
    return layer->group.is_field || is_field(layer->color);
  if (const auto* layer = std::get_if<PeltLayer>(&step.content))
    return layer->pelt.is_field || is_field(layer->palette);
  return false;
}

}  // namespace

std::vector<Recipe> PeltBuilder::build(std::span<const PeltRecipe* const> pelts, const Palette& palette,
                                       const Cat& cat) {
  cat_ = &cat;
  for_this_cat_.clear();
  std::vector<Recipe> recipes;
  recipes.reserve(pelts.size());
  for (const PeltRecipe* pelt : pelts) recipes.push_back(coat({pelt, &palette}, *pelt->name, 0).recipe);
  return recipes;
}

Recipe PeltBuilder::build_step(const Step& one, const Palette& palette, const Cat& cat) {
  cat_ = &cat;
  return step(one, palette, 0).recipe;
}

PeltBuilder::Built PeltBuilder::coat(const Coat& wanted, const Json& place, int depth) {
  for (const auto* memo : {&for_any_cat_, &for_this_cat_}) {
    const auto known = memo->find(wanted);
    if (known == memo->end()) continue;
    if (known->second.recipe && depth + known->second.height > limits::nesting)
      throw nesting_error(place, nested_things);
    return known->second;
  }
  refuse_cycle(wanted, place);
  if (depth == limits::nesting) throw nesting_error(place, nested_things);
  const auto& [recipe, palette] = wanted;
  open_.push_back({wanted, &place});
  Built built = list(recipe->steps_for(palette->name(), pose_.name), *palette, depth);
  open_.pop_back();
  (built.personal ? for_this_cat_ : for_any_cat_).emplace(wanted, built);
  return built;
}

PeltBuilder::Built PeltBuilder::list(const Steps& steps, const Palette& palette, int depth) {
  Built whole{nullptr, 1};
  std::vector<Layer> layers;
  layers.reserve(steps.size());
  for (const Step& next : steps) {
    for (const Diagnostic& warning : next.warnings) diagnostics_.add(warning);
    Built part;
    diagnostics_.attempt([&] { part = step(next, palette, depth + 1); });
    whole.height = std::max(whole.height, part.height + 1);
    whole.personal = whole.personal || part.personal || reads_field(next);
    if (part.recipe) layers.push_back({std::move(part.recipe), next.mode, next.opacity});
  }
  if (layers.size() == steps.size()) whole.recipe = stacked(folder_.sheets.layout().cell, std::move(layers));
  return whole;
}

PeltBuilder::Built PeltBuilder::step(const Step& step, const Palette& palette, int depth) {
  if (const auto* layer = std::get_if<GroupLayer>(&step.content)) return group_layer(*layer, palette);
  if (const auto* layer = std::get_if<PeltLayer>(&step.content)) return pelt_layer(*layer, palette, depth);
  if (const auto* steps = std::get_if<Steps>(&step.content)) {
    if (depth == limits::nesting) throw nesting_error(*step.place, nested_things);
    return list(*steps, palette, depth);
  }
  diagnostics_.add(std::get<Diagnostic>(step.content));
  return {};
}

PeltBuilder::Built PeltBuilder::group_layer(const GroupLayer& layer, const Palette& palette) {
  Recipe cell = cells_.group(layer, require(layer.group), cat_->place_of(layer.group));
  const std::string_view name = layer.color ? cat_->resolve(*layer.color) : std::string_view();
  if (name.empty()) return {std::move(cell)};
  const std::optional<Rgba> color = palette.color(name);
  if (!color) missing_colors_.add(cat_->place_of(*layer.color), name, palette);
  return {cell && color ? cells_.recolored(cell, *color) : nullptr};
}

PeltBuilder::Built PeltBuilder::pelt_layer(const PeltLayer& layer, const Palette& palette, int depth) {
  const Palette* inner = layer.palette ? nullptr : &palette;
  if (layer.palette) {
    diagnostics_.attempt(
        [&] { inner = &folder_.palettes.require(require(*layer.palette), cat_->place_of(*layer.palette)); });
  }
  const Json& place = cat_->place_of(layer.pelt);
  const PeltRecipe* recipe = folder_.recipes.require(pelt_key(require(layer.pelt)), place);
  if (recipe == nullptr || inner == nullptr) return {};
  return coat({recipe, inner}, place, depth);
}

std::string_view PeltBuilder::require(const Name& name) const {
  const std::string_view text = cat_->resolve(name);
  if (name.is_field && text.empty()) throw fields_.absence(name, cat_->entry);
  return text;
}

void PeltBuilder::refuse_cycle(const Coat& wanted, const Json& place) const {
  auto open = std::find_if(open_.begin(), open_.end(), [&](const OpenCoat& outer) { return outer.coat == wanted; });
  if (open == open_.end()) return;
  const bool one_palette =
      std::all_of(open, open_.end(), [&](const OpenCoat& link) { return link.coat.second == wanted.second; });
  std::vector<Link> cycle;
  for (; open != open_.end(); ++open) {
    const std::string& name = open->coat.first->name->string();
    cycle.push_back({one_palette ? name : fmt::format("{} in {}", name, open->coat.second->name()), open->named_at});
  }
  cycle.front().named_at = &place;
  throw cycle_error(std::move(cycle), "recipes");
}

}  // namespace spritebake::pelts

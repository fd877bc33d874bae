#include "kinds/pelts/pelt_builder.hpp"

#include <algorithm>
#include <bit>
#include <variant>

#include "base/limits.hpp"

namespace spritebake::pelts {

Error cycle_error(std::vector<Link> cycle, std::string_view things) {
  const auto by_name = [](const Link& a, const Link& b) { return a.name < b.name; };
  std::rotate(cycle.begin(), std::min_element(cycle.begin(), cycle.end(), by_name), cycle.end());
  std::string chain;
  for (const Link& link : cycle) chain += link.name + " -> ";
  return {cycle.front().named_at->position(), fmt::format("a cycle of {}: {}{}", things, chain, cycle.front().name),
          "remove one link of the chain, such as this one"};
}

Error nesting_error(const Json& place, std::string_view things) {
  return {place.position(), fmt::format("{} are nested deeper than the limit of {}", things, limits::nesting),
          "list the layers side by side instead of one inside another"};
}

Recipe PoseCells::group(const GroupLayer& layer, std::string_view name, const Json& place) {
  if (layer.group.is_field) return look_up(layer, name, place);
  const auto [known, is_new] = groups_.try_emplace(&layer);
  if (is_new) known->second = look_up(layer, name, place);
  return known->second;
}

Recipe PoseCells::white_patch(const Json& name) {
  const ComboFile* file = folder_.combos.file_for(white_sheets.front());
  return file != nullptr ? patch(*file, white_sheets, name.string(), name)
                         : folder_.sheets.cell(white_sheets, name.string(), pose_, name);
}

Recipe PoseCells::recolored(const Recipe& cell, Rgba color) {
  Recipe& known = recolored_[cell][std::bit_cast<uint32_t>(color)];
  if (!known) known = tinted(cell, color, Rounding::pygame);
  return known;
}

Recipe PoseCells::look_up(const GroupLayer& layer, std::string_view name, const Json& place) {
  const std::span sheet(&layer.sheet, 1);
  Recipe cell;
  diagnostics_.attempt([&] {
    folder_.sheets.require(layer.sheet, *layer.sheet_place);
    const ComboFile* file = folder_.combos.file_for(layer.sheet);
    cell = file != nullptr ? patch(*file, sheet, name, place) : folder_.sheets.cell(sheet, name, pose_, place);
  });
  return cell;
}

/// A combo of `file` if it has that name, and otherwise a group on one of `sheets`.
Recipe PoseCells::patch(const ComboFile& file, std::span<const std::string_view> sheets, std::string_view name,
                        const Json& place) {
  if (!file.is_read) return nullptr;
  const auto found = file.combos.find(name);
  return found != file.combos.end() ? combo(file, found->second, place)
                                    : folder_.sheets.cell(sheets, name, pose_, place);
}

Recipe PoseCells::part_on_named_sheet(const ComboFile& file, const Json& part) {
  for (const std::string_view& sheet : file.sheets) {
    const std::string_view word = sheet.substr(sheet.rfind('_') + 1);
    if (!part.string().starts_with(word)) continue;
    const std::string_view name = std::string_view(part.string()).substr(word.size());
    // A combo often has the name of one of its own parts.
    return folder_.sheets.find(sheet, name) != nullptr ? folder_.sheets.cell({&sheet, 1}, name, pose_, part)
                                                       : patch(file, {&sheet, 1}, name, part);
  }
  return patch(file, file.sheets, part.string(), part);
}

Recipe PoseCells::combo(const ComboFile& file, const ComboFile::Combo& entry, const Json& place) {
  const Json& parts = *entry.parts;
  if (const auto known = combos_.find(&parts); known != combos_.end()) return known->second;
  const auto is_this = [&](const Link& link) { return link.name == parts.key(); };
  if (const auto open = std::find_if(open_combos_.begin(), open_combos_.end(), is_this); open != open_combos_.end()) {
    std::vector<Link> cycle(open, open_combos_.end());
    cycle.front().named_at = &place;
    throw cycle_error(std::move(cycle), "combos");
  }
  if (std::ssize(open_combos_) == limits::nesting) throw nesting_error(place, "combos");
  Recipe cell;
  open_combos_.push_back({parts.key(), &place});
  diagnostics_.attempt([&] { cell = stack_parts(file, entry); });
  open_combos_.pop_back();
  return combos_[&parts] = cell;
}

Recipe PoseCells::stack_parts(const ComboFile& file, const ComboFile::Combo& entry) {
  const Json& parts = *entry.parts;
  std::vector<Layer> layers;
  for (const Json& part : parts.items()) {
    diagnostics_.attempt([&] {
      Recipe cell =
          entry.names_sheets ? part_on_named_sheet(file, part) : patch(file, file.sheets, part.string(), part);
      if (cell && cell->depth > limits::nesting) throw nesting_error(part, "combos");
      if (cell) layers.push_back({std::move(cell), Blend::pygame_over});
    });
  }
  if (layers.size() != parts.items().size()) return nullptr;
  return stacked(folder_.sheets.layout().cell, std::move(layers));
}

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

std::vector<Recipe> PeltBuilder::build(std::span<const PeltDefinition* const> pelts, const Palette& palette,
                                       const Cat& cat) {
  cat_ = &cat;
  for_this_cat_.clear();
  std::vector<Recipe> recipes;
  recipes.reserve(pelts.size());
  for (const PeltDefinition* pelt : pelts) recipes.push_back(coat({pelt, &palette}, *pelt->name, 0).recipe);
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
  const PeltDefinition* recipe = folder_.recipes.require(pelt_key(require(layer.pelt)), place);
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

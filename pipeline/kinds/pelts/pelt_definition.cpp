#include "kinds/pelts/pelt_definition.hpp"

#include <algorithm>

#include "kinds/pelts/layer_order.hpp"

namespace spritebake::pelts {
namespace {

Words parse_condition(const Json& exception, std::string_view key) {
  const Json* value = exception.find(key);
  if (value == nullptr || value->is_null() || (value->is_string() && value->string().empty())) return {};
  Words names;
  for (const Json& name : value->one_or_many()) names.emplace_back(name.string());
  return names;
}

std::vector<Exception> parse_exceptions(const Json& file, Blending blending) {
  const Json* list = file.find("exceptions");
  if (list == nullptr || list->is_null()) return {};
  std::vector<Exception> exceptions;
  for (const Json& exception : list->items()) {
    Words colors = parse_condition(exception, "colors");
    Words poses = parse_condition(exception, "poses");
    exceptions.push_back({&exception, std::move(colors), std::move(poses), parse_steps(file, &exception, blending)});
  }
  return exceptions;
}

bool allows(const Words& condition, std::string_view name) {
  return condition.empty() || std::find(condition.begin(), condition.end(), name) != condition.end();
}

}  // namespace

bool Exception::matches(std::string_view palette, std::string_view pose) const {
  return allows(colors, palette) && allows(poses, pose);
}

const Exception* PeltDefinition::winner(std::string_view palette, std::string_view pose) const {
  const Exception* last_with_one = nullptr;
  const Exception* last_with_none = nullptr;
  for (const Exception& exception : exceptions) {
    if (!exception.matches(palette, pose)) continue;
    if (!exception.colors.empty() && !exception.poses.empty()) return &exception;
    const bool unconditional = exception.colors.empty() && exception.poses.empty();
    (unconditional ? last_with_none : last_with_one) = &exception;
  }
  return last_with_one != nullptr ? last_with_one : last_with_none;
}

const Steps& PeltDefinition::steps_for(std::string_view palette, std::string_view pose) const {
  const Exception* exception = winner(palette, pose);
  return exception != nullptr ? exception->steps : steps;
}

PeltDefinition parse_recipe(const Json& file, Blending blending) {
  const Json& name = file.at("name");
  if (name.string().empty()) name.fail("this recipe's name is empty", "give it the name that pelt_to_recipe.json uses");
  try {
    std::vector<Exception> exceptions = parse_exceptions(file, blending);
    return {&name, parse_steps(file, nullptr, blending), std::move(exceptions)};
  } catch (const Error& mistake) {
    // With a condition unreadable there is no telling which exception wins, so every use of the recipe is affected.
    return {&name, {Step{&name, mistake.diagnostic()}}, {}};
  }
}

PeltDefinitions::PeltDefinitions(const SourcePath& dicts, Blending blending, Sources& sources) {
  const SourcePath folder = dicts / "pelt_recipes";
  for (const FolderEntry& entry : sources.list(folder)) {
    if (entry.kind == FileKind::folder || extension_of(entry.name) != ".json") continue;
    const auto read = [&] { add_recipe(sources.json(folder / entry.name, DuplicateKeys::last_wins), blending); };
    if (!sources.diagnostics().attempt(read)) complete_ = false;
  }
  for (const Json& pelt : sources.json(dicts / "pelt_to_recipe.json", DuplicateKeys::last_wins).members()) {
    pelts_.emplace(pelt.key(), &pelt);
  }
}

void PeltDefinitions::add_recipe(const Json& file, Blending blending) {
  PeltDefinition recipe = parse_recipe(file, blending);
  const Json& name = *recipe.name;
  const auto [first, is_new] = recipes_.try_emplace(name.string(), std::move(recipe));
  if (is_new) return;
  name.fail(fmt::format("the recipe name {} is also used in {}", in_quotes(name.string()),
                        first->second.name->position().file),
            "rename one of the two recipes, or delete its file");
}

const PeltDefinition* PeltDefinitions::find(std::string_view pelt) const {
  const auto row = pelts_.find(pelt);
  if (row == pelts_.end() || !row->second->is_string()) return nullptr;
  const auto recipe = recipes_.find(row->second->string());
  return recipe != recipes_.end() ? &recipe->second : nullptr;
}

const PeltDefinition* PeltDefinitions::require(std::string_view pelt, const Json& place) const {
  if (const PeltDefinition* recipe = find(pelt)) return recipe;
  const auto row = pelts_.find(pelt);
  if (row == pelts_.end()) {
    place.fail(fmt::format("pelt_to_recipe.json has no pelt {}", in_quotes(pelt)),
               pelt_suggester_.among_keys(pelt, pelts_));
  }
  const std::string& name = row->second->string();
  if (!complete_) return nullptr;
  row->second->fail(fmt::format("no recipe in pelt_recipes/ has the name {}", in_quotes(name)),
                    recipe_suggester_.among_keys(name, recipes_));
}

std::string pelt_key(std::string_view pelt_name) {
  std::string key(pelt_name);
  if (!key.empty() && key[0] >= 'a' && key[0] <= 'z') key[0] = static_cast<char>(key[0] - 'a' + 'A');
  return key;
}

}  // namespace spritebake::pelts

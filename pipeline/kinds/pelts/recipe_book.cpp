#include "kinds/pelts/recipe_book.hpp"

namespace spritebake::pelts {

RecipeBook::RecipeBook(const SourcePath& dicts, Blending blending, Sources& sources) {
  const SourcePath folder = dicts / "pelt_recipes";
  for (const FolderEntry& entry : sources.list(folder)) {
    if (entry.kind == FileKind::folder || ending_of(entry.name) != ".json") continue;
    const auto read = [&] { add_recipe(sources.json(folder / entry.name, DuplicateKeys::last_wins), blending); };
    if (!sources.diagnostics().attempt(read)) complete_ = false;
  }
  for (const Json& pelt : sources.json(dicts / "pelt_to_recipe.json", DuplicateKeys::last_wins).members()) {
    pelts_.emplace(pelt.key(), &pelt);
  }
}

void RecipeBook::add_recipe(const Json& file, Blending blending) {
  PeltRecipe recipe = parse_recipe(file, blending);
  const Json& name = *recipe.name;
  const auto [first, is_new] = recipes_.try_emplace(name.string(), std::move(recipe));
  if (is_new) return;
  name.fail(fmt::format("the recipe name {} is also used in {}", in_quotes(name.string()),
                        first->second.name->position().file),
            "rename one of the two recipes, or delete its file");
}

const PeltRecipe* RecipeBook::find(std::string_view pelt) const {
  const auto row = pelts_.find(pelt);
  if (row == pelts_.end() || !row->second->is_string()) return nullptr;
  const auto recipe = recipes_.find(row->second->string());
  return recipe != recipes_.end() ? &recipe->second : nullptr;
}

const PeltRecipe* RecipeBook::require(std::string_view pelt, const Json& place) const {
  if (const PeltRecipe* recipe = find(pelt)) return recipe;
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

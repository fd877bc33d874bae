// The recipes in dicts/pelt_recipes/, and the pelt names that dicts/pelt_to_recipe.json gives them.
#pragma once

#include <map>
#include <string_view>

#include "engine/sources.hpp"
#include "kinds/pelts/pelt_recipe.hpp"

namespace spritebake::pelts {

class RecipeBook {
 public:
  /// Reports recipe files that cannot be read or that share a name. Throws an Error if there is no table of pelts.
  RecipeBook(const SourcePath& dicts, Blending blending, Sources& sources);

  /// The keys of pelt_to_recipe.json, sorted.
  Words pelt_names() const { return keys_of(pelts_); }

  /// By name, with those that no pelt uses.
  const std::map<std::string_view, PeltRecipe>& all() const { return recipes_; }

  /// The recipe of the pelt with exactly this name, or null.
  const PeltRecipe* find(std::string_view pelt) const;
  /// Like `find`, but throws an Error: at `place` for an unknown pelt, or in the table for an unknown recipe. It is
  /// null only if the recipe may be in a file that has been reported as unreadable.
  const PeltRecipe* require(std::string_view pelt, const Json& place) const;

 private:
  void add_recipe(const Json& file, Blending blending);

  std::map<std::string_view, PeltRecipe> recipes_;
  /// The values of pelt_to_recipe.json.
  std::map<std::string_view, const Json*> pelts_;
  Suggester recipe_suggester_;
  Suggester pelt_suggester_;
  bool complete_ = true;
};

/// The pelt that a layer's `pelt_name` means: the game upper-cases its first letter.
std::string pelt_key(std::string_view pelt_name);

}  // namespace spritebake::pelts

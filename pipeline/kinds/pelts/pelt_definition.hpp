// ClanGen's recipe language, parsed. This knows nothing of palettes, sheets or other recipes.
//
// A mistake counts as an error only if it is drawn. So parsing reports nothing, and turns each mistake into a step that
// holds its diagnostic.
#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "base/json.hpp"
#include "image/blend.hpp"
#include "sources/sources.hpp"

namespace spritebake::pelts {

/// Whether to follow the game's code or its documentation where they blend differently.
enum class Blending : uint8_t { game, documented };

/// A name as a recipe gives it: the name itself, or "{field}" for the value of a cat's field.
struct Name {
  const Json* place = nullptr;
  /// The name itself, or the field's name without the braces.
  std::string_view text;
  bool is_field = false;
};

/// Draws a group of a sheet, recoloured if it has a colour.
struct GroupLayer {
  std::string_view sheet;
  /// The JSON value that names the sheet. If the layer uses the default sheet, it is the value that names the group.
  const Json* sheet_place = nullptr;
  Name group;
  std::optional<Name> color;
};

/// Draws another pelt, in the current palette unless it names one.
struct PeltLayer {
  Name pelt;
  std::optional<Name> palette;
};

struct Step;
/// A list of `layer_order`, bottom first. It is drawn on a clear cell.
using Steps = std::vector<Step>;

/// One entry of a `layer_order` list, with its layer's definition filled in.
struct Step {
  const Json* place = nullptr;
  std::variant<GroupLayer, PeltLayer, Steps, Diagnostic> content;
  Blend mode = Blend::pygame_over;
  uint8_t opacity = 255;
  /// Warnings that the game draws this step differently from what its documentation says. They are reported only if the
  /// step is drawn.
  std::vector<Diagnostic> warnings;
};

struct Exception {
  /// The exception's JSON object in the list of exceptions.
  const Json* place = nullptr;
  /// The palettes and poses to which the exception applies. An empty list sets no condition.
  Words colors;
  Words poses;
  /// All steps of the recipe, with this exception applied.
  Steps steps;

  bool matches(std::string_view palette, std::string_view pose) const;
};

struct PeltDefinition {
  /// The value of "name".
  const Json* name = nullptr;
  Steps steps;
  std::vector<Exception> exceptions;

  /// The exception that wins for this palette and pose, or null if none matches.
  const Exception* winner(std::string_view palette, std::string_view pose) const;
  /// Returns the steps of the winning exception, or the recipe's own steps if no exception matches.
  const Steps& steps_for(std::string_view palette, std::string_view pose) const;
};

/// Throws an Error only if the recipe has no name. The result points into `file`.
PeltDefinition parse_recipe(const Json& file, Blending blending);

// The recipes in dicts/pelt_recipes/, and the pelt names that dicts/pelt_to_recipe.json gives them.

class PeltDefinitions {
 public:
  /// Reports recipe files that cannot be read or that share a name. Throws an Error if there is no table of pelts.
  PeltDefinitions(const SourcePath& dicts, Blending blending, Sources& sources);

  /// The keys of pelt_to_recipe.json, sorted.
  Words pelt_names() const { return keys_of(pelts_); }

  /// Returns all recipes by name, including those that no pelt uses.
  const std::map<std::string_view, PeltDefinition>& all() const { return recipes_; }

  /// The recipe of the pelt with exactly this name, or null.
  const PeltDefinition* find(std::string_view pelt) const;
  /// Like `find`, but throws an Error: at `place` for an unknown pelt, or in the table for an unknown recipe. It is
  /// null only if the recipe may be in a file that has been reported as unreadable.
  const PeltDefinition* require(std::string_view pelt, const Json& place) const;

 private:
  void add_recipe(const Json& file, Blending blending);

  std::map<std::string_view, PeltDefinition> recipes_;
  /// The values of pelt_to_recipe.json.
  std::map<std::string_view, const Json*> pelts_;
  Suggester recipe_suggester_;
  Suggester pelt_suggester_;
  bool complete_ = true;
};

/// Returns the pelt that a layer's `pelt_name` refers to. The game upper-cases the name's first letter.
std::string pelt_key(std::string_view pelt_name);

}  // namespace spritebake::pelts

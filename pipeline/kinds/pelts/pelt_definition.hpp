// ClanGen's recipe language, parsed. This knows nothing of palettes, sheets or other recipes.
//
// Only what is drawn may be an error, so parsing reports nothing: a mistake becomes a step that holds its diagnostic.
#pragma once

#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "base/json.hpp"
#include "image/blend.hpp"

namespace spritebake::pelts {

/// Which to follow where the game and its document differ.
enum class Blending : uint8_t { game, documented };

/// A name as a recipe gives it: the name itself, or "{field}" for the value of a cat's field.
struct Name {
  const Json* place = nullptr;
  /// For a field, without the braces.
  std::string_view text;
  bool is_field = false;
};

/// Draws a group of a sheet, recoloured if it has a colour.
struct GroupLayer {
  std::string_view sheet;
  /// Where the sheet is named, or the group if the sheet is the default one.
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

/// One entry of such a list, with its layer's definition filled in.
struct Step {
  const Json* place = nullptr;
  std::variant<GroupLayer, PeltLayer, Steps, Diagnostic> content;
  Blend mode = Blend::pygame_over;
  uint8_t opacity = 255;
  /// Where the game draws this step otherwise than its document says. To be reported if the step is drawn.
  std::vector<Diagnostic> warnings;
};

struct Exception {
  /// Its object in the list of exceptions.
  const Json* place = nullptr;
  /// An empty condition is no condition.
  Words colors;
  Words poses;
  /// The whole recipe as this exception leaves it.
  Steps steps;

  bool matches(std::string_view palette, std::string_view pose) const;
};

struct PeltRecipe {
  /// The value of "name".
  const Json* name = nullptr;
  Steps steps;
  std::vector<Exception> exceptions;

  /// The exception that wins for this palette and pose, or null if none matches.
  const Exception* winner(std::string_view palette, std::string_view pose) const;
  /// The steps of that exception, or the recipe's own if none matches.
  const Steps& steps_for(std::string_view palette, std::string_view pose) const;
};

/// Throws an Error only if the recipe has no name. The result points into `file`.
PeltRecipe parse_recipe(const Json& file, Blending blending);

}  // namespace spritebake::pelts

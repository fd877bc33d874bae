// Which pelts, palettes and poses a rule asks for.
#pragma once

#include <vector>

#include "kinds/pelts/game_folder.hpp"

namespace spritebake::pelts {

/// One sprite for each pelt in each palette and pose. It points into a GameFolder.
struct Matrix {
  Words pelt_names;
  /// The recipe for each of `pelt_names`. Several names may have the same recipe.
  std::vector<const PeltDefinition*> recipes;
  std::vector<const Palette*> palettes;
  std::vector<const Pose*> poses;

  uint64_t size() const { return uint64_t{recipes.size()} * palettes.size() * poses.size(); }
};

/// Returns a sprite's name, such as "Tabby/GINGER/adult_short0".
std::string matrix_name(std::string_view pelt, const Palette& palette, const Pose& pose);

/// Returns every pelt, palette and pose that can be drawn without a list of cats, narrowed by the rule's "pelts",
/// "colors" and "poses". A name in those lists that cannot be drawn is reported and left out.
Matrix read_matrix(const Json& rule, const GameFolder& folder, Diagnostics& diagnostics);

}  // namespace spritebake::pelts

// Turns a matrix, a list or one cat into recipes: the pelt alone, or the whole cat if the rule says "draw": "cat".
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kinds/pelts/cat_list.hpp"
#include "kinds/pelts/matrix.hpp"
#include "kinds/pelts/whole_cat.hpp"
#include "sources/kind.hpp"

namespace spritebake::pelts {

/// Every call reports the mistakes that it finds, and leaves out the sprites that they affect.
class Portraits {
 public:
  Portraits(const Json& rule, const GameFolder& folder, Sources& sources);

  std::vector<NamedRecipe> of_matrix(const Matrix& matrix);
  std::vector<NamedRecipe> of_list(std::span<const Json> entries);
  /// `entries` is the list that the cat comes from. It is empty for a cat of the matrix.
  Drawing of_one(const CatSprite& cat_sprite, std::span<const Json> entries, bool steps);

 private:
  const GameFolder& folder_;
  Diagnostics& diagnostics_;
  /// The art for whole cats. It is absent if the rule draws only pelts.
  std::optional<CatArt> art_;
};

}  // namespace spritebake::pelts

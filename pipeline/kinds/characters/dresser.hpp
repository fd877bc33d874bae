// Turns looks into recipes over the baked sheets.
#pragma once

#include "engine/kind.hpp"
#include "kinds/characters/look.hpp"

namespace spritebake::characters {

class Dresser {
 public:
  /// `sheets` are the atlas's loose images.
  Dresser(const Wardrobe& wardrobe, std::span<const NamedRecipe> sheets);

  /// For south, east, north and west: the standing frame, then the walk. Empty if a sheet is missing, which has been
  /// reported as an error in its frames.
  std::vector<std::vector<Recipe>> frames(const Look& look);

  /// Adds the sprites NAME/DIRECTION/COLUMN, and the walk NAME/DIRECTION.
  void add(const std::string& name, const Look& look, const std::string& origin, Description& description);

 private:
  Recipe in_color(Recipe shades, Rgba color);
  Recipe whole_sheet(const Look& look);

  const Wardrobe& wardrobe_;
  std::map<std::string, Recipe> sheets_;
  std::map<Rgba, SharedSwaps> tables_;
};

}  // namespace spritebake::characters

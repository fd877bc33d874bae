// The recipes that are made from a hat's cells.
#pragma once

#include <vector>

#include "kinds/hats/format.hpp"
#include "recipe/recipe.hpp"

namespace spritebake::hats {

struct HatSheet {
  Format format;
  /// By the game's numbers, the unused ones included.
  std::vector<Recipe> cells;

  const Recipe& cell(int number) const { return cells[static_cast<size_t>(number)]; }
};

/// The sheet as one image.
Recipe whole(const HatSheet& sheet);
/// A frame as the game draws it. Only a team hat reads `team_color`.
Recipe finished(const HatSheet& hat, int frame, Rgba team_color);
/// A finished hat on one frame of a wearer, `dy` below its usual place, with room above for the highest bounce.
Recipe worn(Recipe hat, Recipe wearer, int dy);
/// A cell with its content `dy` lower. What leaves the cell is cut off.
Recipe lowered(Recipe cell, int dy);
/// The animated sheet in which a static hat follows the bounce.
HatSheet bouncing(const HatSheet& hat);

}  // namespace spritebake::hats

// Reads a recipe's `layer_order` and `layers` as the game does, quirks included, or as its document says.
#pragma once

#include "kinds/pelts/pelt_recipe.hpp"

namespace spritebake::pelts {

/// The steps of `recipe` with one of its exceptions applied, or with none if that is null. It does not throw, and a
/// mistake gets the same diagnostic under every exception that inherits it.
Steps parse_steps(const Json& recipe, const Json* exception, Blending blending);

}  // namespace spritebake::pelts

// The picture and captions of `render --steps`: each layer alone, above what its list looks like once it is drawn.
#pragma once

#include "engine/kind.hpp"
#include "kinds/pelts/cat_list.hpp"
#include "kinds/pelts/living_cat.hpp"
#include "kinds/pelts/pelt_builder.hpp"

namespace spritebake::pelts {

/// `builder` has built the sitter's pelt without a mistake. `features` is null for the pelt alone, and else complete.
Drawing lay_out_steps(const Sitter& sitter, const Features* features, const GameFolder& folder, PeltBuilder& builder);

}  // namespace spritebake::pelts

// The kind `hats`: a folder of Hedgewars hats, in every team's colour, alone or on a wearer.
#pragma once

#include "engine/kind.hpp"

namespace spritebake {

const Kind& hats_kind();

}  // namespace spritebake

// The kind `textures`: a folder of formulas, each drawn at every size of the rule.
#pragma once

#include "engine/kind.hpp"

namespace spritebake {

const Kind& textures_kind();

}  // namespace spritebake

#pragma once

#include "engine/kind.hpp"

namespace spritebake {

/// Every rule kind that this program bakes.
Kinds all_kinds();

}  // namespace spritebake

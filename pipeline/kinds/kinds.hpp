#pragma once

#include "sources/kind.hpp"

namespace spritebake {

/// Every rule kind that this program bakes. `init` takes the first that holds a folder's art, or else the first of all.
Kinds all_kinds();

}  // namespace spritebake

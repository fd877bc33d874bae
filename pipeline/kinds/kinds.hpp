#pragma once

#include "sources/kind.hpp"

namespace spritebake {

/// Returns every rule kind that this program bakes. `init` picks the first kind that recognises a folder's art, or the
/// first in the list if none does.
Kinds all_kinds();

}  // namespace spritebake

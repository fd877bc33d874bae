// The names that the adjust stage gives to sprites and animations.
#pragma once

#include "adjust/summary.hpp"

namespace spritebake {

/// Puts every name in Unicode's NFC, unless something else has that name already.
void compose_names(Draft& draft);

/// Applies the rule's `rename` and `rename_animations`, and reports their mistakes.
void apply_renaming(const Rule& rule, Draft& draft, Diagnostics& diagnostics);

}  // namespace spritebake

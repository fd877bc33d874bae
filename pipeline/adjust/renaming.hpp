// The names that the adjust stage gives to sprites and animations.
#pragma once

#include "sources/rule.hpp"

namespace spritebake {

/// Puts every name in Unicode's NFC, unless something else has that name already.
void compose_names(Description& description);

/// Applies the rule's `rename` and `rename_animations`, and reports their mistakes.
void apply_renaming(const Json& rule, Description& description, Diagnostics& diagnostics);

}  // namespace spritebake

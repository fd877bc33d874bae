// Reads a rule's `variants`.
#pragma once

#include "sources/rule.hpp"

namespace spritebake {

/// Sets the rule's `variants` and `palette_files`. Reports each mistake, and leaves that variant out.
void read_variants(Rule& rule, Sources& sources);

}  // namespace spritebake

// Advice that only `check` gives. It covers things that bake without errors on this system but may still be mistakes.
#pragma once

#include "bake/plan.hpp"

namespace spritebake {

void add_advice(const AtlasPlan& plan, Workspace& work, Diagnostics& diagnostics);

}  // namespace spritebake

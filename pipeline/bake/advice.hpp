// What only `check` says of an atlas: things that bake well here and now, and may still be mistakes.
#pragma once

#include "bake/plan.hpp"

namespace spritebake {

void add_advice(const AtlasPlan& plan, Workspace& work, Diagnostics& diagnostics);

}  // namespace spritebake

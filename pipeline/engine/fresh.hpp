// For commands that need an atlas made from its sources, outside a bake.
#pragma once

#include <functional>

#include "engine/pipeline.hpp"

namespace spritebake {

/// Plans the atlas with no cache and, if it has no error, calls `use`. Returns every diagnostic, those thrown included.
std::vector<Diagnostic> with_fresh_plan(const Project& project, const std::string& name, Lock lock, Progress& progress,
                                        const std::function<void(const AtlasPlan&, Workspace&)>& use);

}  // namespace spritebake

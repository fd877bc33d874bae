// For commands that need an atlas made from its sources, outside a bake.
#pragma once

#include <functional>

#include "engine/pipeline.hpp"

namespace spritebake {

/// Calls `use` with a workspace that has no cache. Returns every diagnostic, those thrown included.
std::vector<Diagnostic> with_fresh_workspace(const Project& project, const std::string& name, Progress& progress,
                                             const std::function<void(Workspace&)>& use);

/// The same, with the atlas planned. If that finds an error, `use` is not called.
std::vector<Diagnostic> with_fresh_plan(const Project& project, const std::string& name, Lock lock, Progress& progress,
                                        const std::function<void(const AtlasPlan&, Workspace&)>& use);

}  // namespace spritebake

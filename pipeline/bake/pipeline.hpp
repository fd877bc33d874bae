// The stages, from a rule to its files.
#pragma once

#include <functional>
#include <optional>

#include "bake/plan.hpp"
#include "bake/workspace.hpp"
#include "publish/comparison.hpp"
#include "publish/ownership.hpp"

namespace spritebake {

enum class Pinning : uint8_t { obey, ignore };

/// Describes, adjusts, scales, renders and packs. If it returns nothing, the workspace's diagnostics hold every error.
std::optional<AtlasPlan> plan_atlas(Rule rule, Workspace& work, Pinning pinning = Pinning::obey);

/// Encodes and exports, and hands every file to `output`. provenance.json names `owner`.
AtlasSummary write_atlas(const AtlasPlan& plan, const Owner& owner, Output& output, Workspace& work);

// For commands that need an atlas made from its sources, outside a bake.

/// Calls `use` with a workspace that has no cache. Returns every diagnostic, those thrown included.
std::vector<Diagnostic> with_fresh_workspace(const Project& project, const std::string& name, Progress& progress,
                                             const std::function<void(Workspace&)>& use);

/// The same, with the atlas planned. If that finds an error, `use` is not called.
std::vector<Diagnostic> with_fresh_plan(const Project& project, const std::string& name, Pinning pinning,
                                        Progress& progress,
                                        const std::function<void(const AtlasPlan&, Workspace&)>& use);

}  // namespace spritebake

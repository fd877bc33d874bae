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

struct WrittenAtlas {
  AtlasSummary summary;
  /// The text of each file that an engine goes on to rewrite, by its path in the atlas's folder. No `Output` gets
  /// these.
  std::map<std::string, std::string> seeds;
};

/// Encodes and exports, and hands every file to `output`. provenance.json names `owner`.
WrittenAtlas write_atlas(const AtlasPlan& plan, const Owner& owner, Output& output, Workspace& work);

/// Writes those that are absent. Call it once the atlas is in its folder.
void write_seeds(Disk& disk, const std::string& folder, const WrittenAtlas& written);

// For commands that need an atlas made from its sources, outside a bake.

/// Calls `use` with a workspace that has no cache. Returns every diagnostic, those thrown included.
std::vector<Diagnostic> with_fresh_workspace(const Project& project, const std::string& name, Progress& progress,
                                             const std::function<void(Workspace&)>& use);

/// The same, with the atlas planned. If that finds an error, `use` is not called.
std::vector<Diagnostic> with_fresh_plan(const Project& project, const std::string& name, Pinning pinning,
                                        Progress& progress,
                                        const std::function<void(const AtlasPlan&, Workspace&)>& use);

}  // namespace spritebake

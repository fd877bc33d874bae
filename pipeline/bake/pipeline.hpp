// The stages, from a rule and the last bake's table to a plan in which every sprite has its place.
#pragma once

#include <functional>

#include "bake/plan.hpp"

namespace spritebake {

enum class Pinning : uint8_t { obey, ignore };

/// Returns the site's rule, which is either read from the project's rule file or supplied by the caller.
Rule read_site_rule(Workspace& work, Reading& reading);

struct PlanRequest {
  /// The last bake's table, or an empty table for a cold bake.
  /// Its input numbers refer to the inputs that the workspace's reader was given in `start_from`.
  Table earlier;
  Pinning pinning = Pinning::obey;
  /// Whether the bake that left the table read another atlas's output.
  bool reads_atlases = false;
};

/// Describes, adjusts, renders and packs what has changed. `reading` must outlive the plan, and receives every
/// diagnostic. Returns null if any of them is an error. Otherwise `settle` has been called on the workspace's reader.
std::unique_ptr<AtlasPlan> plan_atlas(PlanRequest request, Workspace& work, Reading& reading);

// For commands that need an atlas made from its sources, outside a bake.

/// Calls `use` with a workspace that has no cache.
/// Returns the reading's diagnostics, including a thrown Error but not advice.
std::vector<Diagnostic> with_fresh_workspace(const Project& project, const std::string& name, Progress& progress,
                                             const std::function<void(Workspace&, Reading&)>& use);

/// Like `with_fresh_workspace`, but plans the atlas first. If planning finds an error, `use` is not called.
std::vector<Diagnostic> with_fresh_plan(const Project& project, const std::string& name, Pinning pinning,
                                        Progress& progress, const std::function<void(AtlasPlan&, Workspace&)>& use);

}  // namespace spritebake

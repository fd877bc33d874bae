// The stages, from a rule and the last bake's table to a plan in which every sprite has its place.
#pragma once

#include <functional>

#include "bake/plan.hpp"

namespace spritebake {

enum class Pinning : uint8_t { obey, ignore };

/// The site's rule, as its project or its caller gives it.
Rule read_site_rule(Workspace& work, Reading& reading);

struct PlanRequest {
  /// The workspace's reader has started from the inputs that it numbers. It is empty for a cold bake.
  Table earlier;
  Pinning pinning = Pinning::obey;
  /// Whether the bake that left the table read another atlas's output.
  bool reads_atlases = false;
};

/// Describes, adjusts, renders and packs what has changed. `reading` outlives the plan, and gets every diagnostic. The
/// result is null if one of those is an error. Otherwise the reader's inputs are settled.
std::unique_ptr<AtlasPlan> plan_atlas(PlanRequest request, Workspace& work, Reading& reading);

// For commands that need an atlas made from its sources, outside a bake.

/// Calls `use` with a workspace that has no cache. Returns every diagnostic of the reading, those thrown included.
std::vector<Diagnostic> with_fresh_workspace(const Project& project, const std::string& name, Progress& progress,
                                             const std::function<void(Workspace&, Reading&)>& use);

/// The same, with the atlas planned. If that finds an error, `use` is not called.
std::vector<Diagnostic> with_fresh_plan(const Project& project, const std::string& name, Pinning pinning,
                                        Progress& progress, const std::function<void(AtlasPlan&, Workspace&)>& use);

}  // namespace spritebake

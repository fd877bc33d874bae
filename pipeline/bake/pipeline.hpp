// The stages, from a rule to its files.
#pragma once

#include <optional>

#include "engine/output.hpp"
#include "engine/ownership.hpp"
#include "engine/plan.hpp"
#include "engine/workspace.hpp"

namespace spritebake {

enum class Lock : uint8_t { obey, ignore };

/// Reads, describes, scales, renders and packs. If it returns nothing, the workspace's diagnostics hold every error.
std::optional<AtlasPlan> plan_atlas(const std::string& name, Workspace& work, Lock lock = Lock::obey);

struct WrittenAtlas {
  AtlasSummary summary;
  /// What provenance.json was written from, sorted as in a BakeRecord.
  std::vector<Observation> inputs;
};

/// Encodes, and hands every file to `output`. provenance.json names `owner`.
WrittenAtlas write_atlas(const AtlasPlan& plan, const Owner& owner, Output& output, Workspace& work);

}  // namespace spritebake

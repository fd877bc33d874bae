// One bake of a rule that is in no project: no rule file, no lock and no cache.
#pragma once

#include "engine/progress.hpp"
#include "engine/project.hpp"
#include "engine/report.hpp"

namespace spritebake {

struct LooseRule {
  /// The atlas's. Diagnostics in the text are placed at `rule_path(name)`.
  std::string name;
  /// Its paths start from the current folder.
  std::string text;
  /// The folder of art, as it was typed.
  std::string source;
  uint64_t memory = default_memory;
};

/// The mistakes in the keys that every rule has. It reads no art.
std::vector<Diagnostic> check_loose_rule(Disk& disk, Kinds kinds, const LooseRule& rule, Progress& progress);

/// Publishes straight into `folder`, as a bake does into an atlas's. With `strict`, a warning fails it.
AtlasReport bake_loose_rule(Disk& disk, Kinds kinds, const LooseRule& rule, const std::string& folder, bool strict,
                            Progress& progress);

/// The last part of a folder's path, however that is spelled: "art" for "art/" and for "art/units/..".
std::string name_of_folder(const std::string& folder);

}  // namespace spritebake

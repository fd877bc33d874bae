// One bake of a rule that is in no project: no rule file, no pins and no cache.
#pragma once

#include "bake/report.hpp"
#include "project/rule_file.hpp"

namespace spritebake {

struct PackRequest {
  /// Its paths start from the current folder.
  Rule rule;
  /// The folder of art, as it was typed.
  std::string source;
  std::string output;
  /// Whether a warning fails it.
  bool strict = false;
  uint64_t memory = default_memory;
};

/// Publishes straight into the output folder, as a bake does into an atlas's. `warnings` are those of the rule's keys.
AtlasReport pack(Disk& disk, const PackRequest& request, std::span<const Diagnostic> warnings, Progress& progress);

/// The last part of a folder's path, however that is spelled: "art" for "art/" and for "art/units/..".
std::string name_of_folder(Disk& disk, const std::string& folder);

}  // namespace spritebake

// Bakes a rule once, outside any project. There is no rule file, no pin file and no cache.
#pragma once

#include "bake/report.hpp"
#include "project/rule_file.hpp"

namespace spritebake {

struct PackRequest {
  /// The rule's paths are relative to the current folder.
  Rule rule;
  /// The folder of art, as it was typed.
  std::string source;
  std::string output;
  /// Whether a warning fails the bake.
  bool strict = false;
  uint64_t memory = default_memory;
};

/// Bakes the rule and publishes it directly into the output folder, as `bake` does into an atlas's folder.
/// `warnings` are the diagnostics from parsing the rule.
AtlasReport pack(Disk& disk, const PackRequest& request, std::span<const Diagnostic> warnings, Progress& progress);

/// The last part of a folder's path, however that is spelled: "art" for "art/" and for "art/units/..".
std::string name_of_folder(Disk& disk, const std::string& folder);

}  // namespace spritebake

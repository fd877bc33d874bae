// Proves that an output folder is what it should be. Nothing here writes to the disk.
#pragma once

#include "atlas/diff.hpp"
#include "base/progress.hpp"
#include "project/project.hpp"

namespace spritebake {

struct Finding {
  std::string name;
  /// Completes a sentence that starts with the name.
  std::string what;
};

struct Verdict {
  std::vector<Diagnostic> diagnostics;
  size_t files_checked = 0;
  /// Each of these fails the verification.
  std::vector<Finding> files;
  /// Files that are no part of the atlas.
  std::vector<std::string> unlisted;
  /// If files differ and both sides can be read: how, from the folder to the fresh bake, and which inputs changed.
  AtlasDiff sprites;
  std::vector<Finding> inputs;
};

/// Bakes the atlas afresh, with no cache, and compares every byte with its folder.
Verdict verify(const Project& project, const std::string& name, Progress& progress);

/// Checks a folder's files against its manifest, and the manifest against provenance.json.
Verdict verify_files(Disk& disk, const std::string& folder);

}  // namespace spritebake

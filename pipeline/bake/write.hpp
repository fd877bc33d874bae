// The last stages: encodes a plan's pages, runs its exports and writes its manifest.
#pragma once

#include "bake/plan.hpp"
#include "publish/comparison.hpp"

namespace spritebake {

struct WrittenAtlas {
  AtlasSummary summary;
  /// The file names of the pages that were not on record.
  std::vector<std::string> new_pages;
  /// How many images an interrupted bake had left pending.
  size_t resumed = 0;
  /// Warnings about the sidecars in the output folder.
  std::vector<Diagnostic> warnings;
};

/// Hands every file to `output`, and leaves the manifests' lists in the plan's table. provenance.json names `owner`.
WrittenAtlas write_atlas(AtlasPlan& plan, const Owner& owner, Output& output, Workspace& work);

}  // namespace spritebake

// Runs commands on one atlas.
// A failure goes into the report instead of being thrown as an Error, so that other atlases can continue.
#pragma once

#include "bake/session.hpp"

namespace spritebake {

class Baker {
 public:
  Baker(const Project& project, BakeOptions options, Progress& progress, BeforeOutput before_output = {})
      : project_(project), options_(options), progress_(progress), before_output_(std::move(before_output)) {}

  /// Runs the atlas in a fresh session.
  AtlasReport run(const std::string& name, Goal goal) const;

  /// Removes the files that bakes wrote for the atlas, and its cache. With `dry_run`, only reports what would be
  /// removed. An atlas that has no rule is kept unless this project's cache recorded writing it.
  AtlasReport remove(const std::string& name, bool dry_run) const;
  /// Removes every atlas whose rule is gone, and reports on those that had output.
  /// An atlas's cache is kept while it records an atlas that still exists in another output folder.
  std::vector<AtlasReport> remove_orphans(bool dry_run) const;

 private:
  AtlasReport remove_atlas(const std::string& name, bool dry_run, bool spares_record) const;

  const Project& project_;
  BakeOptions options_;
  Progress& progress_;
  BeforeOutput before_output_;
};

}  // namespace spritebake

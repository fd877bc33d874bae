// The commands on one atlas. None throws an Error: what goes wrong is in the report, so other atlases can go on.
#pragma once

#include "bake/session.hpp"

namespace spritebake {

class Baker {
 public:
  Baker(const Project& project, BakeOptions options, Progress& progress, BeforeOutput before_output = {})
      : project_(project), options_(options), progress_(progress), before_output_(std::move(before_output)) {}

  /// In a fresh session.
  AtlasReport run(const std::string& name, Goal goal) const;

  /// Removes what bakes wrote for the atlas, and its cache. With `dry_run`, only reports it.
  /// An atlas that has no rule stays unless this project's cache recorded writing it.
  AtlasReport remove(const std::string& name, bool dry_run) const;
  /// Does that for every atlas whose rule is gone, and reports on those that had output. A cache stays while it is the
  /// record of an atlas in some other output folder.
  std::vector<AtlasReport> remove_orphans(bool dry_run) const;

 private:
  AtlasReport remove_atlas(const std::string& name, bool dry_run, bool spares_record) const;

  const Project& project_;
  BakeOptions options_;
  Progress& progress_;
  BeforeOutput before_output_;
};

}  // namespace spritebake

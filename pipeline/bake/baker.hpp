// The commands on one atlas. None throws an Error: what goes wrong is in the report, so other atlases can go on.
#pragma once

#include <algorithm>
#include <functional>

#include "bake/report.hpp"
#include "base/progress.hpp"
#include "project/project.hpp"

namespace spritebake {

struct BakeOptions {
  /// Warnings fail the atlas, which then keeps its previous output.
  bool strict = false;
  bool explain = false;
  /// The bound on each atlas's database.
  uint64_t cache_size = uint64_t{512} << 20;
  /// The process ends after this atlas, so its memory need not be freed.
  bool is_last = false;
};

enum class Goal : uint8_t {
  check,    ///< find every mistake in the rule and the art, and write nothing
  compare,  ///< report exactly what `publish` would, and write nothing
  publish,  ///< bring the atlas's folder up to date
};

class Baker {
 public:
  /// Called before another atlas's output is read. What it throws, unless that is an Error, leaves `run`.
  using BeforeOutput = std::function<void(const std::string& atlas)>;

  Baker(const Project& project, BakeOptions options, Progress& progress, BeforeOutput before_output = {})
      : project_(project), options_(options), progress_(progress), before_output_(std::move(before_output)) {}

  AtlasReport run(const std::string& name, Goal goal) const;

  /// Removes what bakes wrote for the atlas, and its cache. With `dry_run`, only reports it.
  AtlasReport remove(const std::string& name, bool dry_run) const;
  /// Does that for every atlas whose rule is gone, and reports on those that had output.
  std::vector<AtlasReport> remove_orphans(bool dry_run) const;

 private:
  bool reads_ready_outputs(const BakeRecord& record) const;
  void update(AtlasReport& report, Goal goal, Cache& cache) const;
  void attempt(AtlasReport& report, Goal goal, Cache& cache, const std::optional<BakeRecord>& earlier,
               bool trust_stat_data) const;
  std::unique_ptr<FolderLock> lock_output(const std::string& name, bool make) const;

  const Project& project_;
  BakeOptions options_;
  Progress& progress_;
  BeforeOutput before_output_;
};

}  // namespace spritebake

// A session runs the bakes of one atlas, and holds the state that one bake leaves for the next.
//
// `bake` runs a fresh session once, which loads the record and the table from the cache. `watch` keeps its sessions, so
// each has the record and the table in memory and is told which paths were saved. Both then run the same stages.
#pragma once

#include <functional>
#include <memory>
#include <set>

#include "bake/report.hpp"
#include "bake/table.hpp"
#include "base/progress.hpp"
#include "project/project.hpp"

namespace spritebake {

struct BakeOptions {
  /// Warnings fail the atlas, which then keeps its previous output.
  bool strict = false;
  bool explain = false;
  /// The size limit of each atlas's cache database, in bytes.
  uint64_t cache_size = uint64_t{512} << 20;
  /// The process ends after this atlas, so its memory need not be freed.
  bool is_last = false;
  /// The session will run again, so it gets the table ready even if the atlas is up to date.
  bool is_kept = false;
  /// Adds each sprite's source files to the report. This needs the table even if the atlas is up to date.
  bool finds_origins = false;
};

enum class Goal : uint8_t {
  check,    ///< find every mistake in the rule and the art, and write nothing
  compare,  ///< report exactly what `publish` would, and write nothing
  publish,  ///< bring the atlas's folder up to date
};

/// The changes that were reported since a session's last run. Paths are spelled as the rule gives them.
struct Saves {
  std::set<std::string> files;
  /// The folders in which an entry was added or removed.
  std::set<std::string> folders;
  /// Something else happened too, or events were lost.
  bool is_vague = false;
};

class Session {
 public:
  /// The project must outlive this object.
  Session(const Project& project, const std::string& name, BakeOptions options, Goal goal)
      : Session(site_of(project, name), {Owner::Type::rule, name}, options, goal) {}
  /// Everything that the site points to must outlive this object.
  Session(AtlasSite site, Owner owner, BakeOptions options, Goal goal);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// Never throws an Error: failures go into the report. Any other exception from `before_output` propagates.
  /// If `saves` names inputs that changed, this bakes without checking the other inputs and sets
  /// `is_partly_checked` in the report.
  AtlasReport run(Progress& progress, const BeforeOutput& before_output = {}, const Saves& saves = {});

 private:
  /// The state of one pass through the stages.
  struct Pass;

  void update(AtlasReport& report, Progress& progress, const BeforeOutput& before_output, const Saves& saves);
  /// Returns which of the record's inputs have changed, or nothing if there is no work to do.
  std::optional<InputChanges> find_changes(AtlasReport& report, const BeforeOutput& before_output, const Saves& saves);
  /// Consumes `record_` and `table_`. They are set again only if the atlas is published and the session is kept.
  void bake(AtlasReport& report, InputChanges changes, Progress& progress, const BeforeOutput& before_output);
  void write(AtlasReport& report, const std::optional<BakeRecord>& earlier);
  /// Returns the pass's diagnostics. Advice is left out unless the goal is `check`.
  std::vector<Diagnostic> findings() const;
  /// Gives the report the record's inputs. They are moved out of the record unless the session is kept.
  void share_inputs(BakeRecord& record, AtlasReport& report);
  void show_sprites();
  void forget();

  AtlasSite site_;
  Owner owner_;
  BakeOptions options_;
  Goal goal_;
  std::optional<Cache> cache_;
  /// The record and the table of the last successful bake.
  /// A kept session holds both between runs, and drops both after a failure.
  std::optional<BakeRecord> record_;
  std::optional<Table> table_;
  std::unique_ptr<Pass> pass_;
  /// These are kept between runs and copied into each report.
  std::shared_ptr<const std::vector<Observation>> inputs_;
  std::shared_ptr<const Origins> origins_;
  std::vector<uint64_t> fingerprints_;
  std::shared_ptr<const std::vector<ReducedPage>> reduced_pages_;
  bool has_same_paths_ = false;
};

/// Runs `work`, and turns what it throws into the report's last diagnostic.
void reporting(AtlasReport& report, const std::function<void()>& work);

/// Locks the atlas's output folder. Returns null if the folder does not exist and `make` is false.
std::unique_ptr<FolderLock> lock_output(const AtlasSite& site, bool make, Progress& progress);

}  // namespace spritebake

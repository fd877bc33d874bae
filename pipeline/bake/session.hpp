// The bakes of one atlas, with all that one of them can leave to the next.
//
// `bake` runs a fresh session once, which loads the record and the table from the cache. `watch` keeps its sessions, so
// each has those in memory, and hears which paths were saved. Both then run the same stages.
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
  /// The bound on each atlas's database.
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

/// What has been heard of since a session's last run, by paths as the rule gives them.
struct Saves {
  std::set<std::string> files;
  /// Those in which an entry came or went.
  std::set<std::string> folders;
  /// Something else happened too, or events were lost.
  bool is_vague = false;
};

class Session {
 public:
  /// The project outlives it.
  Session(const Project& project, const std::string& name, BakeOptions options, Goal goal)
      : Session(site_of(project, name), {Owner::Type::rule, name}, options, goal) {}
  /// What the site points at outlives it.
  Session(AtlasSite site, Owner owner, BakeOptions options, Goal goal);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// Throws no Error: what goes wrong is in the report. Anything else that `before_output` throws leaves this call.
  /// If `saves` names inputs that changed, it bakes those without looking at the others, and the report says so.
  AtlasReport run(Progress& progress, const BeforeOutput& before_output = {}, const Saves& saves = {});

 private:
  /// One way through the stages.
  struct Pass;

  void update(AtlasReport& report, Progress& progress, const BeforeOutput& before_output, const Saves& saves);
  /// Returns the numbers of the record's inputs that no longer hold, or nothing if there is no work to do.
  std::optional<std::vector<size_t>> find_changes(AtlasReport& report, const BeforeOutput& before_output,
                                                  const Saves& saves);
  /// Uses up the record and the table. They are there again afterwards only if it has published the atlas.
  void bake(AtlasReport& report, std::span<const size_t> changed, Progress& progress,
            const BeforeOutput& before_output);
  void write(AtlasReport& report, const std::optional<BakeRecord>& earlier);
  /// What the pass has found that this goal shows.
  std::vector<Diagnostic> findings() const;
  /// Takes the inputs out of the record unless the session is kept.
  void share_inputs(BakeRecord& record, AtlasReport& report);
  void show_sprites();
  void forget();

  AtlasSite site_;
  Owner owner_;
  BakeOptions options_;
  Goal goal_;
  std::optional<Cache> cache_;
  /// Of the last bake that succeeded. A kept session has both between its runs, and neither after a failure.
  std::optional<BakeRecord> record_;
  std::optional<Table> table_;
  std::unique_ptr<Pass> pass_;
  /// As the report has them.
  std::shared_ptr<const std::vector<Observation>> inputs_;
  std::shared_ptr<const Origins> origins_;
  std::vector<uint64_t> fingerprints_;
  std::shared_ptr<const std::vector<ReducedPage>> reduced_pages_;
  bool has_same_paths_ = false;
};

/// Runs `work`, and turns what it throws into the report's last diagnostic.
void reporting(AtlasReport& report, const std::function<void()>& work);

/// Null if the atlas has no folder and is not to `make` one.
std::unique_ptr<FolderLock> lock_output(const AtlasSite& site, bool make, Progress& progress);

}  // namespace spritebake

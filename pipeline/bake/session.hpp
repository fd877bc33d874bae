// The bakes of one atlas, with all that one of them can leave to the next.
//
// `bake` runs a fresh session once, which starts from the cache's record. `watch` keeps its sessions: each holds the
// record, the facts, the description, the layout and the text of the manifest, and hears which paths were saved. After
// a repaint it draws the sprites that changed and fills in the manifest's table of files. After any other edit it
// describes the atlas again, as a fresh session does.
#pragma once

#include <functional>
#include <memory>
#include <set>

#include "bake/report.hpp"
#include "base/progress.hpp"
#include "project/project.hpp"

namespace spritebake {

struct AtlasPlan;
struct Workspace;

struct BakeOptions {
  /// Warnings fail the atlas, which then keeps its previous output.
  bool strict = false;
  bool explain = false;
  /// The bound on each atlas's database.
  uint64_t cache_size = uint64_t{512} << 20;
  /// The process ends after this atlas, so its memory need not be freed.
  bool is_last = false;
  /// The session will run again, so it describes the atlas even if that is up to date.
  bool is_kept = false;
  /// The report gets the sprites' origins, for which the same is needed.
  bool finds_origins = false;
};

enum class Goal : uint8_t {
  check,    ///< find every mistake in the rule and the art, and write nothing
  compare,  ///< report exactly what `publish` would, and write nothing
  publish,  ///< bring the atlas's folder up to date
};

/// Called before another atlas's output is read. What it throws, unless that is an Error, leaves `Session::run`.
using BeforeOutput = std::function<void(const std::string& atlas)>;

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
  Session(const Project& project, std::string name, BakeOptions options, Goal goal);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// Throws no Error: what goes wrong is in the report. If `saves` leads it to a repaint, it bakes that without looking
  /// at the other inputs, and the report says so. In every other case it looks at all of them.
  AtlasReport run(Progress& progress, BeforeOutput before_output = {}, const Saves& saves = {});

 private:
  /// Passes on to the listener of the present run, since the workspace outlives that.
  struct Relay final : Progress {
    void begin_stage(std::string_view stage, size_t total) override { to->begin_stage(stage, total); }
    void advance() override { to->advance(); }
    Progress* to = nullptr;
  };

  void update(AtlasReport& report, const Saves& saves);
  bool reads_ready_outputs() const;
  /// Returns false if the inputs did not only change as a repaint changes them.
  bool try_repaint(AtlasReport& report, std::span<const size_t> changed);
  /// `changed` numbers the record's inputs that no longer hold. With null, none is relied on.
  void describe_and_write(AtlasReport& report, const std::vector<size_t>* changed);
  void write(AtlasReport& report);
  /// What the workspace has found that this goal shows.
  std::vector<Diagnostic> findings() const;
  void finish_report(AtlasReport& report);
  void drop_plan();

  const Project& project_;
  std::string name_;
  BakeOptions options_;
  Goal goal_;
  Relay progress_;
  BeforeOutput before_output_;
  std::optional<Cache> cache_;
  /// Of the last bake that succeeded.
  std::optional<BakeRecord> record_;
  /// Between runs, these three are there only if they are those of the record.
  std::unique_ptr<Workspace> work_;
  std::unique_ptr<AtlasPlan> plan_;
  std::shared_ptr<const Origins> origins_;
};

/// Runs `work`, and turns what it throws into the report's last diagnostic.
void reporting(AtlasReport& report, const std::function<void()>& work);

/// Null if the atlas has no folder and is not to `make` one.
std::unique_ptr<FolderLock> lock_output(const Project& project, const std::string& name, bool make, Progress& progress);

}  // namespace spritebake

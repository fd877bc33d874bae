// Keeps atlases up to date, in rounds: bake those that are due, watch what they read, and sleep until that changes.
#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "bake/round.hpp"
#include "platform/notifier.hpp"
#include "watch/coverage.hpp"

namespace spritebake {

// Bursts decide when to bake: soon after a save, but not in the middle of a save or a branch switch.

/// A group of events that is handled by one round of bakes.
class Burst {
 public:
  using Clock = std::chrono::steady_clock;

  /// `is_input` says that a bake used this exact name. `matters` says that the event requires a bake.
  void add(const FolderEvent& event, bool is_input, bool matters, Clock::time_point now);
  /// Returns the time at which the burst ends if no more events arrive. Returns nothing until an event has mattered.
  std::optional<Clock::time_point> end() const;

 private:
  size_t events_ = 0;
  /// Whether a writer may still be active, on a system that does not report when a writer is done.
  bool is_unsure_ = false;
  Clock::time_point first_;
  Clock::time_point last_;
  /// Files that a writer has open, and inputs that are gone and may be about to be replaced.
  std::set<std::pair<WatchId, std::string>> unfinished_;
};

class Watcher {
 public:
  /// Called with the report of each bake or removal, and the seconds that it took.
  using Tell = std::function<void(const AtlasReport&, double)>;

  /// With no `names`, the watcher follows rules as they are added and removed.
  /// Throws an Error if `Project::select` does. It polls if `polls` is set or the system has no notifier.
  Watcher(const Project& project, std::span<const std::string> names, BakeOptions options, bool polls);

  /// Bakes the atlases that are due, which at first are all.
  void bake(Progress& progress, const Tell& tell);
  /// Returns when something is due. Throws Interrupted after Ctrl-C.
  void wait();

  /// The last report that was passed to `tell` for each atlas, sorted by name.
  std::span<const AtlasReport> reports() const { return reports_; }
  /// Returns the current problems that belong to no single atlas.
  std::vector<Diagnostic> problems() const;

 private:
  /// A `check` is a bake that no event triggered. Its report is passed to `tell` only if it finds something new.
  enum class Due : uint8_t { nothing, check, bake };

  struct Subject {
    Due due = Due::bake;
    FollowedPaths paths;
    Coverage coverage;
    /// Whether every report since `coverage` was made has had the same `paths`, and the path of every
    /// event since then is known.
    bool is_covered = false;
    /// The paths of the events since the watches were last reviewed.
    std::set<std::string> touched;
    Saves saves;
    /// Null until the atlas's first bake. Always null in `rules_`.
    std::unique_ptr<Session> session;
  };

  void read_rules(const Baker& baker, const Tell& tell);
  void take_report(AtlasReport report, double seconds, const Tell& tell);
  void follow(const AtlasReport& report, Subject& atlas);
  void hear(const FolderEvent& event, Burst& burst);
  std::vector<Subject*> subjects();

  const Project& project_;
  BakeOptions options_;
  bool follows_rules_;
  /// The output and cache folders, which listings leave out.
  std::set<std::string> own_folders_;
  std::unique_ptr<Notifier> notifier_;
  bool polls_;
  Subject rules_;
  std::vector<Diagnostic> rules_problems_;
  std::map<std::string, Subject> atlases_;
  std::vector<AtlasReport> reports_;
};

}  // namespace spritebake

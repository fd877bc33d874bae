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

// When to bake: soon after a save, but not in the middle of one, nor of a branch switch.

/// The events that one round of bakes answers.
class Burst {
 public:
  using Clock = std::chrono::steady_clock;

  /// `is_input` says that a bake asked for this very name, and `matters` that the event calls for a bake.
  void add(const FolderEvent& event, bool is_input, bool matters, Clock::time_point now);
  /// When it is over, unless more events come. Nothing until one has mattered.
  std::optional<Clock::time_point> end() const;

 private:
  size_t events_ = 0;
  /// A writer may still be at work, and the system will not say.
  bool is_unsure_ = false;
  Clock::time_point first_;
  Clock::time_point last_;
  /// Files that a writer has open, and inputs that are gone and may be about to be replaced.
  std::set<std::pair<WatchId, std::string>> unfinished_;
};

class Watcher {
 public:
  /// Hears of a bake or a removal, and the seconds that it took.
  using Tell = std::function<void(const AtlasReport&, double)>;

  /// With no `names`, it follows rules as they come and go. Throws an Error if `Project::select` does.
  /// It polls if it is asked to, or if the system has no notifier.
  Watcher(const Project& project, std::span<const std::string> names, BakeOptions options, bool polls);

  /// Bakes the atlases that are due, which at first are all.
  void bake(Progress& progress, const Tell& tell);
  /// Returns when something is due. Throws Interrupted after Ctrl-C.
  void wait();

  /// The last report of each atlas that was told, sorted by name.
  std::span<const AtlasReport> reports() const { return reports_; }
  /// What is wrong now, apart from any one atlas.
  std::vector<Diagnostic> problems() const;

 private:
  /// A `check` is a bake that no event called for. It is told only if it finds something new.
  enum class Due : uint8_t { nothing, check, bake };

  struct Subject {
    Due due = Due::bake;
    FollowedPaths paths;
    Coverage coverage;
    /// Whether `paths` are those of every report since `coverage` was made, and the place of every event is known.
    bool is_covered = false;
    /// The places of those events.
    std::set<std::string> touched;
    Saves saves;
    /// Null until the atlas's first bake, and for the rules.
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
  /// The output and the cache, which no listing holds.
  std::set<std::string> own_folders_;
  std::unique_ptr<Notifier> notifier_;
  bool polls_;
  Subject rules_;
  std::vector<Diagnostic> rules_problems_;
  std::map<std::string, Subject> atlases_;
  std::vector<AtlasReport> reports_;
};

}  // namespace spritebake

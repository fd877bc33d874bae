// Keeps atlases up to date, in rounds: bake those that are due, watch what they read, and sleep until that changes.
#pragma once

#include <functional>

#include "engine/round.hpp"
#include "watch/burst.hpp"
#include "watch/coverage.hpp"

namespace spritebake {

class Watcher {
 public:
  /// Hears of a bake or a removal, and the seconds that it took.
  using Tell = std::function<void(const AtlasReport&, double)>;

  /// With no `names`, it follows rules as they come and go. Throws an Error if `Project::select` does.
  Watcher(const Project& project, std::span<const std::string> names, BakeOptions options);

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
  Notifier notifier_;
  Subject rules_;
  std::optional<Diagnostic> rules_error_;
  std::map<std::string, Subject> atlases_;
  std::vector<AtlasReport> reports_;
};

}  // namespace spritebake

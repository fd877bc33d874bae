// Runs one command over several atlases. An atlas that reads another atlas's output runs after that atlas.
//
// What an atlas reads is not known until its rule is read.
// So each atlas is simply started, and is postponed when it first asks for the output of an atlas that has not run yet.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "bake/baker.hpp"

namespace spritebake {

class Round {
 public:
  /// Called with each atlas's report when the atlas is done, and with the seconds that it took.
  using Tell = std::function<void(AtlasReport, double)>;

  Round(const Project& project, BakeOptions options, Goal goal, Progress& progress, Tell tell)
      : project_(project), options_(options), goal_(goal), progress_(progress), tell_(std::move(tell)) {}

  /// A function that runs one atlas. If one is set, the round uses it instead of a fresh session.
  using Run = std::function<AtlasReport(const std::string& name, const BeforeOutput&)>;
  void run_with(Run run) { run_ = std::move(run); }

  /// Runs the atlas, after any atlases whose output it reads. Each atlas runs once in a round.
  /// `is_last` says that the process ends afterwards.
  void take(const std::string& name, bool is_last = false);

 private:
  enum class Outcome : uint8_t { ready, stale, failed };

  void before_output_of(const std::string& atlas) const;

  const Project& project_;
  BakeOptions options_;
  Goal goal_;
  Progress& progress_;
  Tell tell_;
  Run run_;
  std::map<std::string, Outcome> done_;
  /// The atlases that have been started. Each waits for the next.
  std::vector<std::string> started_;
};

}  // namespace spritebake

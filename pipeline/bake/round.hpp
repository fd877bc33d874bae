// One command over several atlases. An atlas that reads another's output comes after that one.
//
// Only reading its rule shows what an atlas reads. So an atlas is started, and is put off when it first asks for the
// output of one that has not had its turn.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "bake/baker.hpp"

namespace spritebake {

class Round {
 public:
  /// Hears of each atlas when it is done, with the seconds that it took.
  using Tell = std::function<void(AtlasReport, double)>;

  Round(const Project& project, BakeOptions options, Goal goal, Progress& progress, Tell tell)
      : project_(project), options_(options), goal_(goal), progress_(progress), tell_(std::move(tell)) {}

  /// Runs one atlas, in place of a fresh session.
  using Run = std::function<AtlasReport(const std::string& name, const BeforeOutput&)>;
  void run_with(Run run) { run_ = std::move(run); }

  /// Takes the atlas, after those whose output it reads. Each atlas is taken once a round.
  /// With `is_last`, the process ends afterwards.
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

// When to bake: soon after a save, but not in the middle of one, nor of a branch switch.
#pragma once

#include <utility>

#include "watch/notifier.hpp"

namespace spritebake {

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
  Clock::time_point first_;
  Clock::time_point last_;
  /// Files that a writer has open, and inputs that are gone and may be about to be replaced.
  std::set<std::pair<WatchId, std::string>> unfinished_;
};

}  // namespace spritebake

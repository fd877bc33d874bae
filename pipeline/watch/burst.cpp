#include "watch/burst.hpp"

#include <algorithm>

namespace spritebake {
namespace {

/// The silence that ends a burst: after a finished save, after more events than a save makes, and within a save.
constexpr std::chrono::milliseconds quiet_after_save{10};
constexpr std::chrono::milliseconds quiet_after_many{100};
constexpr std::chrono::milliseconds quiet_within_save{300};
constexpr size_t most_events_of_a_save = 20;
/// A program that never stops writing must not hold up the bakes for good.
constexpr std::chrono::seconds longest_burst{3};

}  // namespace

void Burst::add(const FolderEvent& event, bool is_input, bool matters, Clock::time_point now) {
  using Type = FolderEvent::Type;
  const std::pair file(event.folder, event.name);
  if (!matters && !unfinished_.contains(file)) return;
  if (events_ == 0) first_ = now;
  last_ = now;
  if (events_ == 0 || event.type != Type::writing) ++events_;
  if (event.type == Type::created || event.type == Type::writing || (event.type == Type::removed && is_input)) {
    unfinished_.insert(file);
  } else if (event.type != Type::touched) {
    unfinished_.erase(file);
  }
}

std::optional<Burst::Clock::time_point> Burst::end() const {
  if (events_ == 0) return std::nullopt;
  const auto after_saves = events_ > most_events_of_a_save ? quiet_after_many : quiet_after_save;
  return std::min(last_ + (unfinished_.empty() ? after_saves : quiet_within_save), first_ + longest_burst);
}

}  // namespace spritebake

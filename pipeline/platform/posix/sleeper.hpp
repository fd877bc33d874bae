// Sleep that costs nothing and that Ctrl-C ends, whichever thread the signal lands on.
#pragma once

#include <chrono>
#include <optional>

namespace spritebake {

/// Made after `catch_interrupts`, whose handler it extends while it lives. There is one at a time.
class Sleeper {
 public:
  Sleeper();
  Sleeper(const Sleeper&) = delete;
  Sleeper& operator=(const Sleeper&) = delete;
  ~Sleeper();

  /// Returns false if `limit` passes first. A negative descriptor is never readable. Throws Interrupted after Ctrl-C.
  bool until_readable(int descriptor, std::optional<std::chrono::milliseconds> limit);
};

}  // namespace spritebake

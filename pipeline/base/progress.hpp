// How a long command says how far it has come, and learns that it should stop.
#pragma once

#include <atomic>
#include <cstddef>
#include <exception>
#include <string>
#include <string_view>

namespace spritebake {

/// Hears how a long command is getting on. This base class ignores it all.
class Progress {
 public:
  virtual ~Progress() = default;

  virtual void begin_atlas(const std::string& /*name*/) {}
  /// `stage` is a verb such as "reading", and `total` the number of calls to `advance` that will follow.
  virtual void begin_stage(std::string_view /*stage*/, size_t /*total*/) {}
  /// From any thread.
  virtual void advance() {}
  /// Another process holds the folder's lock.
  virtual void waiting_for(const std::string& /*folder*/) {}
};

/// Unwinds the program after Ctrl-C, so that finished work is recorded and staged files are removed.
struct Interrupted : std::exception {};

/// Set by the handler that `catch_interrupts` installs.
inline std::atomic<bool> is_interrupted = false;

inline void stop_if_interrupted() {
  if (is_interrupted.load(std::memory_order_relaxed)) throw Interrupted();
}

}  // namespace spritebake

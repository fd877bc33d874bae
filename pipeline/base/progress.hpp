#pragma once

#include <cstddef>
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

}  // namespace spritebake

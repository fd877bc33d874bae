// Linux's limits on watching folders, which the native program and the npm package both meet.
#pragma once

#include <fmt/core.h>

#include <string_view>

#include "base/error.hpp"

namespace spritebake {

/// `what` is "watches" or "instances".
inline Error inotify_limit_reached(std::string_view what) {
  return {{},
          fmt::format("the system's limit on inotify {} is used up, so saves are noticed late", what),
          fmt::format("close other programs that watch files, or raise it: sudo sysctl fs.inotify.max_user_{}={}", what,
                      what == "watches" ? 1 << 20 : 1024)};
}

}  // namespace spritebake

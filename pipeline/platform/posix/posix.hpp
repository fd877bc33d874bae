// What the POSIX files share. No other layer may include it.
#pragma once

#include <cerrno>
#include <ctime>
#include <string>
#include <string_view>

#include "platform/disk.hpp"

namespace spritebake {

constexpr int64_t ns_per_second = 1'000'000'000;

inline int64_t to_ns(const timespec& time) { return time.tv_sec * ns_per_second + time.tv_nsec; }

/// `action` completes "cannot ...".
DiskError posix_error(const std::string& path, std::string_view action, int code = errno);

/// A descriptor that becomes readable after Ctrl-C, whichever thread the signal lands on, and stays so.
int interrupt_descriptor();

}  // namespace spritebake

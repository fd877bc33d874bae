#include "base/file_dates.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <ctime>
#include <filesystem>
#include <thread>

#include "base/disk.hpp"
#include "base/path.hpp"
#include "base/text.hpp"

namespace spritebake {
namespace {

constexpr int64_t ns_per_second = 1'000'000'000;

int64_t read_clock_ns(clockid_t clock) {
  timespec time = {};
  ::clock_gettime(clock, &time);
  return time.tv_sec * ns_per_second + time.tv_nsec;
}

}  // namespace

int64_t dividing_date_ns() {
  // 1. We read the clock. 2. A file is saved. 3. The kernel dates it by its last tick, which was before our reading.
  // So we wait for the next tick. The second condition ends the wait if the clock is set back.
  const int64_t date = read_clock_ns(CLOCK_REALTIME);
  while (read_clock_ns(CLOCK_REALTIME_COARSE) <= date && read_clock_ns(CLOCK_REALTIME) >= date) {
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  }
  return date;
}

void set_file_date(const std::string& path, int64_t date_ns) {
  const std::array<timespec, 2> times = {{{0, UTIME_OMIT}, {date_ns / ns_per_second, date_ns % ns_per_second}}};
  if (::utimensat(AT_FDCWD, path.c_str(), times.data(), 0) != 0) throw DiskError(path, "set this file's date", errno);
}

std::string absolute_path(const std::string& path) {
  std::error_code failure;
  const std::string whole = path.starts_with('/') ? path : std::filesystem::absolute(path, failure).string();
  std::string plain = "/";
  for (const std::string_view part : split(whole, '/')) {
    if (failure) break;
    if (part == "..") {
      plain = parent_of(std::filesystem::weakly_canonical(plain, failure).string());
    } else if (!part.empty() && part != ".") {
      plain = join_path(plain, part);
    }
  }
  if (failure) throw DiskError(path, "find the absolute path", failure.value());
  return plain;
}

}  // namespace spritebake

// Signals, the terminal, dates and other programs on POSIX systems.
#include "platform/system.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <string_view>
#include <thread>
#include <vector>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include "base/heap.hpp"
#include "base/path.hpp"
#include "platform/posix/posix.hpp"

namespace spritebake {
namespace {

std::atomic<int> caught_signal = 0;
/// The writing end of the pipe behind `interrupt_descriptor`, once there is one.
std::atomic<int> interrupt_pipe = -1;

void on_interrupt(int signal) {
  const int interrupted_errno = errno;
  caught_signal = signal;
  is_interrupted = true;
  [[maybe_unused]] const ssize_t written = ::write(interrupt_pipe, "!", 1);
  errno = interrupted_errno;
}

/// The clock by which the kernel dates files.
#ifdef CLOCK_REALTIME_COARSE
constexpr clockid_t file_clock = CLOCK_REALTIME_COARSE;
#else
constexpr clockid_t file_clock = CLOCK_REALTIME;
#endif

int64_t read_clock_ns(clockid_t clock) {
  timespec time = {};
  ::clock_gettime(clock, &time);
  return to_ns(time);
}

/// The path of this executable. Links are resolved, so that a link on the PATH still leads to the installation.
std::string own_executable() {
#ifdef __APPLE__
  uint32_t size = 0;
  _NSGetExecutablePath(nullptr, &size);
  std::string path(size, '\0');
  _NSGetExecutablePath(path.data(), &size);
  return system_disk().real_path(path.c_str());
#else
  return system_disk().real_path("/proc/self/exe");
#endif
}

}  // namespace

void prepare_process() {
  std::signal(SIGXFSZ, SIG_IGN);
  tune_heap();
}

void catch_interrupts() {
  struct sigaction action = {};
  action.sa_handler = on_interrupt;
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

int interrupt_descriptor() {
  static const int descriptor = [] {
    std::array<int, 2> ends = {};
    if (::pipe(ends.data()) != 0) throw posix_error({}, "wait for changes");
    interrupt_pipe = ends[1];
    return ends[0];
  }();
  return descriptor;
}

void exit_interrupted() {
  std::raise(caught_signal);
  std::_Exit(128 + caught_signal);
}

void hand_over_to(const std::string& name, std::span<char* const> arguments) {
  std::string path = join_path(parent_of(own_executable()), name);
  std::vector<char*> words(arguments.begin(), arguments.end());
  words.front() = path.data();
  words.push_back(nullptr);
  ::execv(path.c_str(), words.data());
  if (errno != ENOENT) throw posix_error(path, "run this program");
  throw Error({path}, "this command needs a program that is not installed", "scripts/build makes it beside spritebake");
}

std::string_view remedy_for_memory() { return "lower --memory or -j"; }

int terminal_columns() {
  const char* terminal = std::getenv("TERM");
  winsize size = {};
  if ((terminal != nullptr && std::string_view(terminal) == "dumb") || ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) {
    return 0;
  }
  return size.ws_col == 0 ? 80 : size.ws_col;
}

int64_t dividing_date_ns() {
  // 1. We read the clock. 2. A file is saved. 3. The kernel dates it by its last tick, which was before our reading.
  // So we wait for the next tick. The second condition ends the wait if the clock is set back.
  const int64_t date = read_clock_ns(CLOCK_REALTIME);
  while (read_clock_ns(file_clock) <= date && read_clock_ns(CLOCK_REALTIME) >= date) {
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  }
  return date;
}

void set_file_date(const std::string& path, int64_t date_ns) {
  const std::array<timespec, 2> times = {{{0, UTIME_OMIT}, {date_ns / ns_per_second, date_ns % ns_per_second}}};
  if (::utimensat(AT_FDCWD, path.c_str(), times.data(), 0) != 0) throw posix_error(path, "set this file's date");
}

}  // namespace spritebake

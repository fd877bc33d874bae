#include "base/process.hpp"

#include <sys/ioctl.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <string_view>
#include <vector>

namespace spritebake {
namespace {

std::atomic<int> caught_signal = 0;

}  // namespace

void catch_interrupts() {
  struct sigaction action = {};
  action.sa_handler = [](int signal) { caught_signal = signal; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

void stop_if_interrupted() {
  if (caught_signal.load(std::memory_order_relaxed) != 0) throw Interrupted();
}

void exit_interrupted() {
  std::raise(caught_signal);
  std::_Exit(128 + caught_signal);
}

void prepare_process() {
  std::signal(SIGXFSZ, SIG_IGN);
#ifdef __GLIBC__
  // By default glibc maps and unmaps each large buffer, and the page faults cost more than drawing in it.
  mallopt(M_MMAP_THRESHOLD, 8 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  // Without a pad, a thread's heap grows by one system call for each sprite. With a larger one, it keeps huge images.
  mallopt(M_TOP_PAD, 4 << 20);
#endif
}

void leave_to_exit(std::shared_ptr<const void> memory) {
  static auto* const left = new std::vector<std::shared_ptr<const void>>();
  left->push_back(std::move(memory));
}

int terminal_columns() {
  const char* terminal = std::getenv("TERM");
  winsize size = {};
  if ((terminal != nullptr && std::string_view(terminal) == "dumb") || ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) {
    return 0;
  }
  return size.ws_col == 0 ? 80 : size.ws_col;
}

}  // namespace spritebake

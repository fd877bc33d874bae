#include "watch/sleeper.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>

#include "base/disk.hpp"
#include "base/process.hpp"

namespace spritebake {
namespace {

// 1. We find that no signal was caught. 2. One is. 3. We sleep, and nothing wakes us.
// So the handler also rings a bell, which stays readable.
std::atomic<int> bell = -1;
std::atomic<void (*)(int)> usual_handler = nullptr;

void ring_bell(int signal) {
  usual_handler.load()(signal);
  eventfd_write(bell, 1);
}

/// Leaves alone a signal that is not caught, and so ends the process.
void swap_handler(void (*from)(int), void (*to)(int)) {
  for (const int signal : {SIGINT, SIGTERM}) {
    struct sigaction action = {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != from || from == SIG_DFL) continue;
    action.sa_handler = to;
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace

Sleeper::Sleeper() {
  bell = eventfd(0, EFD_CLOEXEC);
  if (bell < 0) throw DiskError({}, "wait for changes", errno);
  struct sigaction usual = {};
  sigaction(SIGINT, nullptr, &usual);
  usual_handler = usual.sa_handler;
  swap_handler(usual_handler, ring_bell);
}

Sleeper::~Sleeper() {
  swap_handler(ring_bell, usual_handler);
  close(bell.exchange(-1));
}

bool Sleeper::until_readable(int descriptor, std::optional<std::chrono::milliseconds> limit) {
  std::array<pollfd, 2> sources = {{{descriptor, POLLIN, 0}, {bell, POLLIN, 0}}};
  stop_if_interrupted();
  while (poll(sources.data(), sources.size(), limit ? static_cast<int>(limit->count()) : -1) < 0) {
    if (errno != EINTR) throw DiskError({}, "wait for changes", errno);
  }
  stop_if_interrupted();
  return sources[0].revents != 0;
}

}  // namespace spritebake

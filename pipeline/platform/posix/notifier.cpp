// Linux's inotify. Other POSIX systems have no notifier, and are polled.
#include "platform/notifier.hpp"

#ifdef __linux__

#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <set>

#include "base/progress.hpp"
#include "platform/disk.hpp"
#include "platform/inotify_limit.hpp"
#include "platform/posix/posix.hpp"

namespace spritebake {
namespace {

constexpr uint32_t wanted_events = IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO | IN_MODIFY | IN_CLOSE_WRITE |
                                   IN_ATTRIB | IN_ONLYDIR | IN_EXCL_UNLINK;

FolderEvent::Type type_of(uint32_t mask) {
  using Type = FolderEvent::Type;
  if ((mask & IN_Q_OVERFLOW) != 0) return Type::overflow;
  if ((mask & IN_CREATE) != 0) return (mask & IN_ISDIR) != 0 ? Type::arrived : Type::created;
  if ((mask & IN_MOVED_TO) != 0) return Type::arrived;
  if ((mask & (IN_DELETE | IN_MOVED_FROM)) != 0) return Type::removed;
  if ((mask & IN_CLOSE_WRITE) != 0) return Type::written;
  return (mask & IN_MODIFY) != 0 ? Type::writing : Type::touched;
}

/// Returns false if `limit` passes first. A negative descriptor is never readable.
bool wait_until_readable(int descriptor, std::optional<std::chrono::milliseconds> limit) {
  std::array<pollfd, 2> sources = {{{descriptor, POLLIN, 0}, {interrupt_descriptor(), POLLIN, 0}}};
  stop_if_interrupted();
  while (poll(sources.data(), sources.size(), limit ? static_cast<int>(limit->count()) : -1) < 0) {
    if (errno != EINTR) throw posix_error({}, "wait for changes");
  }
  stop_if_interrupted();
  return sources[0].revents != 0;
}

class Inotify final : public Notifier {
 public:
  Inotify() = default;
  Inotify(const Inotify&) = delete;
  Inotify& operator=(const Inotify&) = delete;

  ~Inotify() override {
    if (descriptor_ >= 0) close(descriptor_);
  }

  std::optional<WatchId> watch(const std::string& folder) override {
    if (descriptor_ < 0) descriptor_ = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (descriptor_ < 0) {
      if (errno == EMFILE) throw inotify_limit_reached("instances");
      throw posix_error(folder, "watch this folder");
    }
    const WatchId id = inotify_add_watch(descriptor_, folder.c_str(), wanted_events);
    if (id >= 0) return *held_.insert(id).first;
    if (errno == ENOSPC) throw inotify_limit_reached("watches");
    if (errno == ENOMEM) throw posix_error(folder, "watch this folder");
    return std::nullopt;
  }

  void keep_only(const std::set<WatchId>& wanted) override {
    std::erase_if(held_, [&](WatchId id) {
      if (wanted.contains(id)) return false;
      inotify_rm_watch(descriptor_, id);
      return true;
    });
  }

  std::vector<FolderEvent> read(std::optional<std::chrono::milliseconds> limit) override {
    std::vector<FolderEvent> events;
    if (!wait_until_readable(descriptor_, limit)) return events;
    std::array<char, 64 << 10> buffer;
    const ssize_t size = ::read(descriptor_, buffer.data(), buffer.size());
    if (size < 0) throw posix_error({}, "read the changes to files");
    for (const char* next = buffer.data(); next < buffer.data() + size;) {
      inotify_event event;
      std::memcpy(&event, next, sizeof event);
      next += sizeof event;
      events.push_back({type_of(event.mask), event.wd, std::string(next, strnlen(next, event.len))});
      next += event.len;
    }
    return events;
  }

  size_t watch_count() const override { return held_.size(); }

 private:
  int descriptor_ = -1;
  std::set<WatchId> held_;
};

}  // namespace

std::unique_ptr<Notifier> system_notifier() { return std::make_unique<Inotify>(); }

}  // namespace spritebake

#else

std::unique_ptr<spritebake::Notifier> spritebake::system_notifier() { return nullptr; }

#endif

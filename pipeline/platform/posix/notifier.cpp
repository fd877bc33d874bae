#include "watch/notifier.hpp"

#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "base/disk.hpp"

namespace spritebake {
namespace {

constexpr uint32_t wanted_events = IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO | IN_MODIFY | IN_CLOSE_WRITE |
                                   IN_ATTRIB | IN_ONLYDIR | IN_EXCL_UNLINK;

Error limit_reached(std::string_view what, int enough) {
  return {{},
          fmt::format("the system's limit on inotify {} is used up, so saves are noticed late", what),
          fmt::format("close other programs that watch files, or raise it: sudo sysctl fs.inotify.max_user_{}={}", what,
                      enough)};
}

FolderEvent::Type type_of(uint32_t mask) {
  using Type = FolderEvent::Type;
  if ((mask & IN_Q_OVERFLOW) != 0) return Type::overflow;
  if ((mask & IN_CREATE) != 0) return (mask & IN_ISDIR) != 0 ? Type::arrived : Type::created;
  if ((mask & IN_MOVED_TO) != 0) return Type::arrived;
  if ((mask & (IN_DELETE | IN_MOVED_FROM)) != 0) return Type::removed;
  if ((mask & IN_CLOSE_WRITE) != 0) return Type::written;
  return (mask & IN_MODIFY) != 0 ? Type::writing : Type::touched;
}

}  // namespace

Notifier::~Notifier() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::optional<WatchId> Notifier::watch(const std::string& folder) {
  if (descriptor_ < 0) descriptor_ = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
  if (descriptor_ < 0) {
    if (errno == EMFILE) throw limit_reached("instances", 1024);
    throw DiskError(folder, "watch this folder", errno);
  }
  const WatchId id = inotify_add_watch(descriptor_, folder.c_str(), wanted_events);
  if (id >= 0) return *held_.insert(id).first;
  if (errno == ENOSPC) throw limit_reached("watches", 1 << 20);
  if (errno == ENOMEM) throw DiskError(folder, "watch this folder", errno);
  return std::nullopt;
}

void Notifier::keep_only(const std::set<WatchId>& wanted) {
  std::erase_if(held_, [&](WatchId id) {
    if (wanted.contains(id)) return false;
    inotify_rm_watch(descriptor_, id);
    return true;
  });
}

std::vector<FolderEvent> Notifier::read(std::optional<std::chrono::milliseconds> limit) {
  std::vector<FolderEvent> events;
  if (!sleeper_.until_readable(descriptor_, limit)) return events;
  std::array<char, 64 << 10> buffer;
  const ssize_t size = ::read(descriptor_, buffer.data(), buffer.size());
  if (size < 0) throw DiskError({}, "read the changes to files", errno);
  for (const char* next = buffer.data(); next < buffer.data() + size;) {
    inotify_event event;
    std::memcpy(&event, next, sizeof event);
    next += sizeof event;
    events.push_back({type_of(event.mask), event.wd, std::string(next, strnlen(next, event.len))});
    next += event.len;
  }
  return events;
}

}  // namespace spritebake

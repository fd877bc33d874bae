// What the WebAssembly program asks of Node. No other layer may include it.
//
// npm/src/host/ has the other end of each call, under the same name in camel case, and imports.js joins the two.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

#include "platform/disk.hpp"

namespace spritebake {

/// Bytes that a call gives back. After a failure they are Node's code for it, a space and the reason.
struct Reply {
  Reply() = default;
  Reply(const Reply&) = delete;
  Reply& operator=(const Reply&) = delete;
  ~Reply() { std::free(data); }  // NOLINT(cppcoreguidelines-no-malloc): the host gets it from malloc

  std::string_view bytes() const { return {data, size}; }
  std::string_view code() const { return bytes().substr(0, bytes().find(' ')); }
  /// `action` completes "cannot ...".
  DiskError error(const std::string& path, std::string_view action) const;

  char* data = nullptr;
  size_t size = 0;
};

// Each call returns a negative number if it fails. Paths end with a zero byte. Offsets and dates are doubles, which
// JavaScript takes as plain numbers.
extern "C" {

// These run on the calling thread.
int node_is_windows(Reply*);
int node_stat(Reply*, const char* path, bool follows, FileStat*);
int node_stat_file(Reply*, int file, FileStat*);
int node_read_link(Reply*, const char* path);
int node_absolute(Reply*, const char* path);
int node_real_path(Reply*, const char* path);
/// Gives, for each entry, a byte with its FileKind, its name and a zero byte.
int node_list(Reply*, const char* folder);
int node_open(Reply*, const char* path, OpenMode);
int node_open_scratch(Reply*);
int node_read(Reply*, int file, char* buffer, size_t size, double offset);
int node_write(Reply*, int file, const char* bytes, size_t size, double offset);
int node_truncate(Reply*, int file, double size);
int node_sync(Reply*, int file);
int node_close(Reply*, int file);
int node_wait_until_closed(Reply*, const char* path);
int node_rename(Reply*, const char* from, const char* to);
int node_remove(Reply*, const char* path);
int node_make_folder(Reply*, const char* path);
int node_remove_folder(Reply*, const char* path);
int node_sync_folder(Reply*, const char* path);
int node_set_date(Reply*, const char* path, double seconds);
/// `command` is a JSON list of words. Gives a byte for how it ended, four for the length of its output, that output and
/// its errors.
int node_run_program(Reply*, const char* command, const char* input, size_t size, int seconds);
/// Sleeps while `*counter` is `seen`.
int node_wait(Reply*, const void* counter, int32_t seen, double milliseconds);

// These run on Node's main thread, which alone has an event loop.
/// Returns a number for `node_unlock`, or 0 if another process holds the lock.
int node_lock(Reply*, const char* folder);
int node_unlock(Reply*, int lock);
/// Returns a WatchId, or 0 if the path is no folder that can be read. It also returns 0 at a limit of inotify, and
/// then gives that limit's name.
int node_watch(Reply*, const char* folder);
int node_unwatch(Reply*, int watch);
/// Gives, for each event, its WatchId and its type as decimal numbers, then its name, each followed by a zero byte.
int node_take_events(Reply*);
/// Ctrl-C then sets the byte `*flag`. It and every event of a watch add one to `*counter`.
int node_catch_interrupts(Reply*, void* flag, void* counter);
int node_exit_interrupted(Reply*);
int node_terminal_columns(Reply*);
}

/// Makes a call, and throws its failure as one about `path`.
template <class Call, class... Arguments>
int ask(const std::string& path, std::string_view action, Call call, Arguments... arguments) {
  Reply reply;
  const int result = call(&reply, arguments...);
  if (result < 0) throw reply.error(path, action);
  return result;
}

/// For a call that cannot fail, or whose failure does not matter.
template <class Call, class... Arguments>
int tell(Call call, Arguments... arguments) {
  Reply reply;
  return call(&reply, arguments...);
}

/// Grows with each Ctrl-C and each event of a watch.
inline std::atomic<int32_t> news_count = 0;

}  // namespace spritebake

// What the WebAssembly program asks of Node. No other layer may include it.
//
// npm/src/host/ implements each call, under the same name in camel case. imports.js connects the two sides.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

#include "platform/disk.hpp"

namespace spritebake {

/// The bytes that a call returns. After a failure they are Node's error code, a space and the reason.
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
/// For each entry, the reply has a byte with its FileKind, then its name and a zero byte.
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
/// `command` is a JSON array of the program's name and arguments. The reply has one byte for how the program ended,
/// four for the length of its standard output, that output, and then its standard error.
int node_run_program(Reply*, const char* command, const char* input, size_t size, int seconds);
/// Sleeps while `*counter` is `seen`.
int node_wait(Reply*, const void* counter, int32_t seen, double milliseconds);

// These run on Node's main thread, which alone has an event loop.
/// Returns a number for `node_unlock`, or 0 if another process holds the lock.
int node_lock(Reply*, const char* folder);
int node_unlock(Reply*, int lock);
/// Returns a WatchId, or 0 if the path is not a readable folder.
/// It also returns 0 when an inotify limit is reached, and the reply then has that limit's name.
int node_watch(Reply*, const char* folder);
int node_unwatch(Reply*, int watch);
/// For each event, the reply has its WatchId and its type as decimal numbers, then its name. A zero byte ends each.
int node_take_events(Reply*);
/// After this call, Ctrl-C sets the byte `*flag`. Each Ctrl-C and each watch event adds one to `*counter`.
int node_catch_interrupts(Reply*, void* flag, void* counter);
int node_exit_interrupted(Reply*);
int node_terminal_columns(Reply*);
}

/// Calls the host. If the call fails, throws a DiskError about `path`.
template <class Call, class... Arguments>
int ask(const std::string& path, std::string_view action, Call call, Arguments... arguments) {
  Reply reply;
  const int result = call(&reply, arguments...);
  if (result < 0) throw reply.error(path, action);
  return result;
}

/// Calls the host without checking for failure. It is for a call that cannot fail, or whose failure does not matter.
template <class Call, class... Arguments>
int tell(Call call, Arguments... arguments) {
  Reply reply;
  return call(&reply, arguments...);
}

/// The count of Ctrl-C presses and watch events so far.
inline std::atomic<int32_t> news_count = 0;

}  // namespace spritebake

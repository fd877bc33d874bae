// Linux's inotify: news of the entries of folders.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "watch/sleeper.hpp"

namespace spritebake {

/// Stands for a folder under any of its paths. A folder that is deleted and made again gets another.
using WatchId = int;

struct FolderEvent {
  enum class Type : uint8_t {
    created,   ///< a file or a link, whose bytes may be still to come
    arrived,   ///< a folder was made, or something was renamed to this name
    removed,   ///< deleted, or renamed to another name
    writing,   ///< bytes were written, and more may follow
    written,   ///< closed by a writer
    touched,   ///< its dates or permissions changed
    overflow,  ///< the kernel dropped events, in any folder
  };

  Type type;
  WatchId folder;
  /// Empty for the folder itself.
  std::string name;
};

class Notifier {
 public:
  Notifier() = default;
  Notifier(const Notifier&) = delete;
  Notifier& operator=(const Notifier&) = delete;
  ~Notifier();

  /// Nothing if the path is no folder that can be read. Throws an Error with the remedy if a system limit is reached.
  std::optional<WatchId> watch(const std::string& folder);
  size_t watch_count() const { return held_.size(); }
  void keep_only(const std::set<WatchId>& wanted);

  /// Sleeps until there are events, or returns none when `limit` has passed. Throws Interrupted after Ctrl-C.
  std::vector<FolderEvent> read(std::optional<std::chrono::milliseconds> limit);

 private:
  Sleeper sleeper_;
  int descriptor_ = -1;
  std::set<WatchId> held_;
};

}  // namespace spritebake

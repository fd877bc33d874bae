// News from the system of what happens to the entries of folders.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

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
    changed,   ///< written or touched, on a system that does not say when a writer is done
    touched,   ///< its dates or permissions changed
    overflow,  ///< the system dropped events, in any folder
  };

  Type type;
  WatchId folder;
  /// Empty for the folder itself.
  std::string name;
};

class Notifier {
 public:
  virtual ~Notifier() = default;

  /// Nothing if the path is no folder that can be read. Throws an Error with the remedy if a system limit is reached.
  virtual std::optional<WatchId> watch(const std::string& folder) = 0;
  virtual size_t watch_count() const = 0;
  virtual void keep_only(const std::set<WatchId>& wanted) = 0;

  /// Sleeps until there are events, or returns none when `limit` has passed. Throws Interrupted after Ctrl-C.
  virtual std::vector<FolderEvent> read(std::optional<std::chrono::milliseconds> limit) = 0;
};

/// Null on a system that has none.
std::unique_ptr<Notifier> system_notifier();

}  // namespace spritebake

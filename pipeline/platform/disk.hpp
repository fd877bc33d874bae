// The one interface to the file system and the clock. Each call is one step that a test can count, fail or undo.
//
// Calls throw a DiskError that names the path and the cause. All are safe from any thread.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/file_stat.hpp"

namespace spritebake {

/// Why a call failed, as far as a caller can act on it.
enum class DiskFault : uint8_t {
  other,
  absent,
  exists,
  denied,
  full,  ///< no room on the disk, or under a quota
  link_loop,
  in_use,  ///< another program has the file open, which stops us only on Windows
};

class DiskError : public Error {
 public:
  /// `action` completes "cannot ...", and `reason` is in the system's own words.
  DiskError(const std::string& path, std::string_view action, DiskFault fault, std::string reason);

  DiskFault fault() const { return fault_; }
  bool is_full() const { return fault_ == DiskFault::full; }
  /// Returns an error with the same cause, but about another path and action.
  DiskError about(const std::string& path, std::string_view action) const { return {path, action, fault_, reason_}; }

 private:
  DiskFault fault_;
  std::string reason_;
};

class File {
 public:
  virtual ~File() = default;
  virtual FileStat stat() = 0;
  /// Returns how many bytes were read, which is fewer than asked only at the end of the file.
  virtual size_t read(uint64_t offset, std::span<char> buffer) = 0;
  virtual void write(uint64_t offset, std::string_view bytes) = 0;
  virtual void truncate(uint64_t size) = 0;
  virtual void sync() = 0;
  /// Asks the system to start writing the file out, so that a later `sync` or `sync_together` waits less.
  virtual void start_sync() {}
};

/// A lock on a folder. It is held until this object is destroyed or the process ends.
class FolderLock {
 public:
  virtual ~FolderLock() = default;
};

/// Keeps other programs from opening a file, until it is destroyed.
class FileHold {
 public:
  virtual ~FileHold() = default;
};

enum class OpenMode {
  read,
  create,  ///< a new file, for writing; fails if the name exists, even as a link
  update,  ///< for reading and writing, made if absent
};

class Disk {
 public:
  virtual ~Disk() = default;

  /// Follows links. A path that leads nowhere has the kind `absent`.
  virtual FileStat stat(const std::string& path) = 0;
  virtual FileStat stat_link(const std::string& path) = 0;
  /// Does `stat` for many entries of one folder, so that the system need not resolve the folder's path for each.
  /// An entry whose `stat` fails counts as absent.
  virtual std::vector<FileStat> stat_entries(const std::string& folder, std::span<const char* const> names);
  /// Returns a link's target as the link stores it, or nullopt if the path is not a link.
  /// On Windows, the native program returns the resolved target, and nullopt for a dangling link.
  virtual std::optional<std::string> read_link(const std::string& path) = 0;
  /// Makes a path absolute. A relative path starts from the current folder.
  virtual std::string absolute(const std::string& path) = 0;
  /// Makes a path absolute, and resolves every link in the part of it that exists.
  virtual std::string real_path(const std::string& path) = 0;
  /// Lists a folder's entries in no particular order. Links are not followed.
  virtual std::vector<FolderEntry> list(const std::string& folder) = 0;
  virtual std::unique_ptr<File> open(const std::string& path, OpenMode mode) = 0;
  /// Opens a temporary file with no name, for reading and writing. It is gone when it is closed or the process ends.
  virtual std::unique_ptr<File> open_scratch() = 0;
  /// Waits a while for other programs to close the file, and then keeps them from opening it.
  /// They then cannot make a rename or a removal fail. An absent file is not an error.
  /// Returns null on systems where an open file does not block those operations, and under Node, which can only wait.
  virtual std::unique_ptr<FileHold> hold(const std::string& path) = 0;
  virtual void rename(const std::string& from, const std::string& to) = 0;
  /// Removing a file that is absent is no error.
  virtual void remove(const std::string& path) = 0;
  /// Returns false if the folder was there already.
  virtual bool make_folder(const std::string& path) = 0;
  /// Returns false, and does nothing, if the path is not an empty folder.
  virtual bool remove_folder(const std::string& path) = 0;
  /// Makes the creations, renames and removals in a folder survive a loss of power.
  virtual void sync_folder(const std::string& path) = 0;
  /// Syncs files and folders of one volume, in any order. Where the system allows, the drive is flushed only once.
  virtual void sync_together(std::span<const std::string> files, std::span<const std::string> folders);
  /// Takes the folder's lock. If another process holds it, this waits if `wait` is set, and otherwise returns null.
  /// It also returns null if the folder is gone.
  virtual std::unique_ptr<FolderLock> lock_folder(const std::string& path, bool wait) = 0;
  /// The current time on the clock that timestamps files, in nanoseconds since 1970.
  virtual int64_t now_ns() = 0;
};

Disk& system_disk();

}  // namespace spritebake

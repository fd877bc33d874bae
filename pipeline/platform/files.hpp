// Whole-file operations, made of the disk's single steps.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "platform/disk.hpp"

namespace spritebake {

struct FileContent {
  /// Taken before the bytes were read, so a save during the read leaves stat data that no longer matches.
  FileStat stat;
  std::string bytes;
};

/// Refuses anything but a regular file of at most `limit` bytes, before reading it.
FileContent read_file(Disk& disk, const std::string& path, uint64_t limit);

/// Writes and syncs a file under a name that nothing else uses. Whatever has that name is removed first.
void write_new_file(Disk& disk, const std::string& path, std::string_view bytes);

/// Like `write_new_file`, but does not sync. It is for a caller that syncs many files together.
std::unique_ptr<File> write_unsynced_file(Disk& disk, const std::string& path, std::string_view bytes);

/// The first bytes of a regular file, up to `count`.
std::string read_start(Disk& disk, const std::string& path, size_t count);

/// A new version of a file, written in pieces under `staging_path(path)`. Without `commit`, the old version stays.
class StagedFile {
 public:
  StagedFile(Disk& disk, std::string path);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  void append(std::string_view bytes);
  /// Replaces the file atomically and durably.
  void commit();

 private:
  Disk& disk_;
  std::string path_;
  std::unique_ptr<File> file_;
  uint64_t size_ = 0;
  bool committed_ = false;
};

/// Replaces a file atomically and durably, through `staging_path(path)`. A failure leaves the old version.
void replace_file(Disk& disk, const std::string& path, std::string_view bytes);
std::string staging_path(const std::string& path);

/// Makes a folder and those above it.
void make_folders(Disk& disk, const std::string& path);

/// Makes a folder and takes its lock. Calls `on_wait`, if set, before it waits for another process.
std::unique_ptr<FolderLock> make_and_lock(Disk& disk, const std::string& path, const std::function<void()>& on_wait);

/// Removes a file and ignores errors. It is for cleaning up after a failure, when a second error would add nothing.
void remove_quietly(Disk& disk, const std::string& path) noexcept;

/// Returns the absolute path, with no "." or ".." in it. Links are kept, except that those before a ".." are resolved.
std::string absolute_path(Disk& disk, const std::string& path);

/// `Disk::real_path` for a POSIX system. Unlike realpath(3), it follows a link whose target does not exist yet.
std::string resolve_links(Disk& disk, const std::string& path);

/// A chain of more links than this is treated as a loop, as on Linux.
constexpr int most_links = 40;

}  // namespace spritebake

// A disk in memory, with a coarse clock, that can fail any call and lose what was not synced.
//
// Paths are absolute, and so are the targets of links.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <mutex>
#include <random>

#include "platform/disk.hpp"

namespace spritebake {

class MemoryDisk final : public Disk {
 public:
  MemoryDisk();
  /// A deep copy of the files and the clock, with no hook. What was not synced is still not.
  MemoryDisk(const MemoryDisk& other);
  MemoryDisk& operator=(const MemoryDisk&) = delete;

  FileStat stat(const std::string& path) override;
  FileStat stat_link(const std::string& path) override;
  std::optional<std::string> read_link(const std::string& path) override;
  std::string absolute(const std::string& path) override { return path; }
  std::string real_path(const std::string& path) override;
  std::vector<FolderEntry> list(const std::string& folder) override;
  std::unique_ptr<File> open(const std::string& path, OpenMode mode) override;
  std::unique_ptr<File> open_scratch() override;
  std::unique_ptr<FileHold> hold(const std::string& path) override;
  void rename(const std::string& from, const std::string& to) override;
  void remove(const std::string& path) override;
  bool make_folder(const std::string& path) override;
  bool remove_folder(const std::string& path) override;
  void sync_folder(const std::string& path) override;
  std::unique_ptr<FolderLock> lock_folder(const std::string& path, bool wait) override;
  int64_t now_ns() override;

  /// Runs before every call above and on open files, with the call's name ("write", "sync", ...) and path. It may throw
  /// a DiskError to fail the call, or use the functions below to play an artist who saves at that moment.
  std::function<void(std::string_view call, const std::string& path)> before_call;

  /// As NTFS and APFS do: a name keeps its spelling, and is found in any letter case.
  bool ignores_case = false;
  /// Calls of `real_path`, which cannot fail and so does not run the hook.
  size_t paths_resolved = 0;

  // These bypass the hook, and are durable at once.

  /// Makes the folders above the file. An existing file is written in place and keeps its inode.
  void save(const std::string& path, std::string bytes);
  void link(const std::string& path, const std::string& target);
  /// A file, or a folder with all that it holds.
  void erase(const std::string& path);
  bool exists(const std::string& path) const;
  std::string content(const std::string& path) const;
  /// Every file under a folder, by its path from there.
  std::map<std::string, std::string> tree(const std::string& folder) const;

  /// Files are dated to the whole second, and the clock moves only here.
  void pass_time(int seconds);

  void sync_all();
  /// Loses power. With no `chance`, every write and every change to a folder that was not synced is lost; with one,
  /// each is lost or kept at random, as when a disk reorders its work.
  void crash(std::mt19937* chance = nullptr);

 private:
  struct Inode;
  class OpenFile;
  using Entries = std::map<std::string, std::shared_ptr<Inode>>;

  std::unique_lock<std::recursive_mutex> enter(std::string_view call, const std::string& path);
  std::shared_ptr<Inode> make_inode(FileKind kind);
  /// The path with every link in it replaced by its target.
  std::string resolve(const std::string& path) const;
  /// The first follows a link at the end of the path, and the second does not.
  std::shared_ptr<Inode> find(const std::string& path) const { return find_link(resolve(path)); }
  std::shared_ptr<Inode> find_link(const std::string& path) const;
  /// How the folder spells the name, or the name itself if it has no such entry.
  std::string spelled(const Inode& folder, std::string_view name) const;
  void unlist(const std::string& path);
  Inode& folder_at(const std::string& path, std::string_view action) const;

  mutable std::recursive_mutex mutex_;
  int64_t now_ns_ = 1'000'000'000'000'000'000;
  uint64_t inodes_ = 0;
  bool has_links_ = false;
  std::shared_ptr<Inode> root_;
};

}  // namespace spritebake

// A disk on which the current folder has a second name, and one more file under that name, which is only in memory.
#pragma once

#include "base/disk.hpp"

namespace spritebake {

class OneFileDisk final : public Disk {
 public:
  /// The second name. No real path holds a zero byte.
  static constexpr std::string_view root{"\0root", 5};

  /// `name` is the file's path from `root`.
  OneFileDisk(Disk& real, const std::string& name, std::string bytes);

  FileStat stat(const std::string& path) override;
  FileStat stat_link(const std::string& path) override;
  std::vector<FolderEntry> list(const std::string& folder) override;
  std::unique_ptr<File> open(const std::string& path, OpenMode mode) override;

  std::string real_path(const std::string& path) override;
  std::unique_ptr<File> open_scratch() override { return real_.open_scratch(); }

  // Nothing is written under the second name.
  void rename(const std::string& from, const std::string& to) override { real_.rename(from, to); }
  void remove(const std::string& path) override { real_.remove(path); }
  bool make_folder(const std::string& path) override { return real_.make_folder(path); }
  bool remove_folder(const std::string& path) override { return real_.remove_folder(path); }
  void sync_folder(const std::string& path) override { real_.sync_folder(path); }
  std::unique_ptr<FolderLock> lock_folder(const std::string& path, bool wait) override {
    return real_.lock_folder(path, wait);
  }
  int64_t now_ns() override { return real_.now_ns(); }

 private:
  Disk& real_;
  std::string path_;
  std::string bytes_;
};

}  // namespace spritebake

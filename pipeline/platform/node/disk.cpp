// The disk under Node. Each thread calls Node's file functions itself.
// The JavaScript host handles the differences between operating systems.
#include "platform/disk.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include "base/path.hpp"
#include "base/progress.hpp"
#include "base/text.hpp"
#include "platform/files.hpp"
#include "platform/node/host.hpp"

namespace spritebake {
namespace {

static_assert(sizeof(FileStat) == 6 * sizeof(uint64_t), "the host writes it as six 64-bit numbers");

DiskFault fault_of(std::string_view code) {
  if (code == "ENOENT") return DiskFault::absent;
  if (code == "EEXIST") return DiskFault::exists;
  if (code == "EACCES" || (windows_paths && code == "EPERM")) return DiskFault::denied;
  if (code == "ELOOP") return DiskFault::link_loop;
  if (code == "ENOSPC" || code == "EDQUOT" || code == "EFBIG") return DiskFault::full;
  return windows_paths && code == "EBUSY" ? DiskFault::in_use : DiskFault::other;
}

class SystemFile final : public File {
 public:
  SystemFile(std::string path, int file) : path_(std::move(path)), file_(file) {}
  SystemFile(const SystemFile&) = delete;
  SystemFile& operator=(const SystemFile&) = delete;
  ~SystemFile() override { tell(node_close, file_); }

  FileStat stat() override {
    FileStat result;
    ask(path_, "read", node_stat_file, file_, &result);
    if (result.kind == FileKind::file) known_size_ = result.size;
    return result;
  }

  size_t read(uint64_t offset, std::span<char> buffer) override {
    size_t done = 0;
    while (done < buffer.size()) {
      const int count =
          ask(path_, "read", node_read, file_, &buffer[done], piece(buffer.size() - done), at(offset + done));
      done += static_cast<size_t>(count);
      if (count == 0 || offset + done == known_size_) break;
    }
    return done;
  }

  void write(uint64_t offset, std::string_view bytes) override {
    for (size_t done = 0; done < bytes.size();) {
      done += static_cast<size_t>(
          ask(path_, "write", node_write, file_, &bytes[done], piece(bytes.size() - done), at(offset + done)));
    }
  }

  void truncate(uint64_t size) override { ask(path_, "write", node_truncate, file_, at(size)); }
  void sync() override { ask(path_, "write", node_sync, file_); }

 private:
  static double at(uint64_t offset) { return static_cast<double>(offset); }
  /// Network drives refuse very large transfers.
  static size_t piece(size_t size) { return std::min<size_t>(size, 16 << 20); }

  std::string path_;
  int file_;
  /// The file's size at the last `stat`. A short read that ends there needs no second read to confirm the end of file.
  std::optional<uint64_t> known_size_;
};

class HeldLock final : public FolderLock {
 public:
  explicit HeldLock(int lock) : lock_(lock) {}
  HeldLock(const HeldLock&) = delete;
  HeldLock& operator=(const HeldLock&) = delete;
  ~HeldLock() override { tell(node_unlock, lock_); }

 private:
  int lock_;
};

class SystemDisk final : public Disk {
 public:
  FileStat stat(const std::string& path) override { return stat_with(path, true); }
  FileStat stat_link(const std::string& path) override { return stat_with(path, false); }

  std::optional<std::string> read_link(const std::string& path) override { return path_from(node_read_link, path); }

  std::string absolute(const std::string& path) override {
    Reply reply;
    if (node_absolute(&reply, path.c_str()) < 0) throw reply.error(path, "find the absolute path");
    return typed_path(std::string(reply.bytes()));
  }

  std::string real_path(const std::string& path) override {
    if (!windows_paths) return resolve_links(*this, path);
    // On Windows, the system also corrects the case of each name, and resolves a drive letter to what it maps to.
    std::string full = normal_path(absolute(path));
    if (std::optional<std::string> real = path_from(node_real_path, full)) return std::move(*real);
    const std::string parent = parent_of(full);
    return parent == full ? full : join_path(real_path(parent), file_name(full));
  }

  std::vector<FolderEntry> list(const std::string& folder) override {
    Reply reply;
    if (node_list(&reply, folder.c_str()) < 0) throw reply.error(folder, "list this folder");
    std::vector<FolderEntry> entries;
    for (const std::string_view entry : split(reply.bytes(), '\0')) {
      if (entry.empty()) continue;
      FolderEntry& added =
          entries.emplace_back(FolderEntry{std::string(entry.substr(1)), static_cast<FileKind>(entry[0])});
      // On Windows a listing reports every reparse point as a link, although OneDrive's files are not links.
      if (added.kind == FileKind::other) added.kind = stat_link(join_path(folder, added.name)).kind;
    }
    return entries;
  }

  std::unique_ptr<File> open(const std::string& path, OpenMode mode) override {
    return std::make_unique<SystemFile>(
        path, ask(path, mode == OpenMode::read ? "read" : "write", node_open, path.c_str(), mode));
  }

  std::unique_ptr<File> open_scratch() override {
    const std::string name = "a temporary file";
    return std::make_unique<SystemFile>(name, ask(name, "write", node_open_scratch));
  }

  /// Node cannot lock other programs out of a file and still replace it, so this only waits for them to close it.
  std::unique_ptr<FileHold> hold(const std::string& path) override {
    if (windows_paths) ask(path, "replace this file", node_wait_until_closed, path.c_str());
    return nullptr;
  }

  void rename(const std::string& from, const std::string& to) override {
    ask(to, "replace this file", node_rename, from.c_str(), to.c_str());
  }

  void remove(const std::string& path) override { ask(path, "remove this file", node_remove, path.c_str()); }

  bool make_folder(const std::string& path) override {
    return ask(path, "make this folder", node_make_folder, path.c_str()) != 0;
  }

  bool remove_folder(const std::string& path) override { return tell(node_remove_folder, path.c_str()) > 0; }

  void sync_folder(const std::string& path) override { ask(path, "write", node_sync_folder, path.c_str()); }

  std::unique_ptr<FolderLock> lock_folder(const std::string& path, bool wait) override {
    while (stat(path).kind == FileKind::folder) {
      Reply reply;
      const int lock = node_lock(&reply, path.c_str());
      if (lock > 0) return std::make_unique<HeldLock>(lock);
      if (lock < 0 && reply.code() != "ENOENT") throw reply.error(path, "lock this folder");
      if (!wait) break;
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
      stop_if_interrupted();
    }
    return nullptr;
  }

  int64_t now_ns() override {
    return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
  }

 private:
  static FileStat stat_with(const std::string& path, bool follows) {
    FileStat result;
    ask(path, "read", node_stat, path.c_str(), follows, &result);
    return result;
  }

  static std::optional<std::string> path_from(int (*call)(Reply*, const char*), const std::string& path) {
    Reply reply;
    if (call(&reply, path.c_str()) < 0) return std::nullopt;
    return typed_path(std::string(reply.bytes()));
  }
};

}  // namespace

DiskError Reply::error(const std::string& path, std::string_view action) const {
  if (data == nullptr) throw std::bad_alloc();
  const DiskFault fault = fault_of(code());
  const std::string_view reason =
      fault == DiskFault::in_use ? "another program has it open" : bytes().substr(code().size() + 1);
  return {path, action, fault, std::string(reason)};
}

Disk& system_disk() {
  static SystemDisk disk;
  return disk;
}

}  // namespace spritebake

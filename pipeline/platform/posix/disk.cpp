// The disk on POSIX systems.
#include "platform/disk.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <filesystem>
#include <system_error>
#include <thread>

#include "base/path.hpp"
#include "base/text.hpp"
#include "platform/files.hpp"
#include "platform/posix/posix.hpp"
#include "platform/system.hpp"

namespace spritebake {
namespace {

DiskFault fault_of(int code) {
  switch (code) {
    case ENOENT: return DiskFault::absent;
    case EEXIST: return DiskFault::exists;
    case EACCES: return DiskFault::denied;
    case ELOOP: return DiskFault::link_loop;
    case ENOSPC:
    case EDQUOT:
    case EFBIG: return DiskFault::full;
    default: return DiskFault::other;
  }
}

FileStat convert(const struct stat& status) {
  const FileKind kind = S_ISREG(status.st_mode)   ? FileKind::file
                        : S_ISDIR(status.st_mode) ? FileKind::folder
                        : S_ISLNK(status.st_mode) ? FileKind::link
                                                  : FileKind::other;
  FileStat result{kind, static_cast<uint64_t>(status.st_size), {static_cast<uint64_t>(status.st_dev), status.st_ino}};
#ifdef __APPLE__
  result.modified_ns = to_ns(status.st_mtimespec);
  result.changed_ns = to_ns(status.st_ctimespec);
#else
  result.modified_ns = to_ns(status.st_mtim);
  result.changed_ns = to_ns(status.st_ctim);
#endif
  return result;
}

class SystemFile final : public File, public FolderLock {
 public:
  SystemFile(std::string path, int flags, std::string_view action)
      : path_(std::move(path)), descriptor_(::open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
    check(descriptor_, action);
  }
  SystemFile(const SystemFile&) = delete;
  SystemFile& operator=(const SystemFile&) = delete;
  ~SystemFile() override {
    if (socket_ >= 0) ::close(socket_);
    ::close(descriptor_);
  }

  FileStat stat() override {
    struct stat status = {};
    check(::fstat(descriptor_, &status), "read");
    if (S_ISREG(status.st_mode)) known_size_ = static_cast<uint64_t>(status.st_size);
    return convert(status);
  }

  size_t read(uint64_t offset, std::span<char> buffer) override {
    size_t done = 0;
    while (done < buffer.size()) {
      const size_t count =
          check(::pread(descriptor_, &buffer[done], buffer.size() - done, static_cast<off_t>(offset + done)), "read");
      done += count;
      // A short read that ends at the size from the last `stat` needs no second read to confirm the end of file.
      if (count == 0 || offset + done == known_size_) break;
    }
    return done;
  }

  void write(uint64_t offset, std::string_view bytes) override {
    for (size_t done = 0; done < bytes.size();) {
      done +=
          check(::pwrite(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done)), "write");
    }
  }

  void truncate(uint64_t size) override { check(::ftruncate(descriptor_, static_cast<off_t>(size)), "write"); }

  void sync() override {
#ifdef F_FULLFSYNC
    // On macOS, fsync leaves the data in the drive's own cache. Not every file system there has this call.
    if (::fcntl(descriptor_, F_FULLFSYNC) == 0) return;
#endif
    sync_to_drive();
  }

#ifdef __linux__
  void start_sync() override { ::sync_file_range(descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE); }
  void sync_volume() { check(::syncfs(descriptor_), "write"); }
#endif

  void sync_to_drive() {
    // EINVAL: the file system has nothing to sync, as with folders on some network mounts.
    if (::fsync(descriptor_) != 0 && errno != EINVAL) throw posix_error(path_, "write");
  }

  bool lock(bool wait) {
    // The lock is polled. A Ctrl-C that came just before a blocking flock would go unnoticed until the lock was free.
    while (::flock(descriptor_, LOCK_EX | LOCK_NB) != 0 || !take_name()) {
      if (errno != EWOULDBLOCK && errno != EINTR && errno != EADDRINUSE) throw posix_error(path_, "lock this folder");
      if (!wait) return false;
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
      stop_if_interrupted();
    }
    return true;
  }

 private:
  /// The npm package cannot call flock on Linux.
  /// It locks a folder by binding an abstract socket that is named after the folder's identity, so we bind that name
  /// too. Nothing listens on the socket. In a sandbox that forbids sockets, only the flock protects the folder.
  bool take_name() {
#ifdef __linux__
    const FileId id = stat().id;
    sockaddr_un address = {.sun_family = AF_UNIX};
    const std::span<char> name = std::span(address.sun_path).subspan(1);
    std::ranges::fill(name, '.');
    fmt::format("spritebake-{:x}-{:x}", id.volume, id.number).copy(name.data(), name.size());
    if (socket_ < 0) socket_ = ::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    return ::bind(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 || errno != EADDRINUSE;
#else
    return true;
#endif
  }

  size_t check(ssize_t result, std::string_view action) const {
    if (result < 0) throw posix_error(path_, action);
    return static_cast<size_t>(result);
  }

  std::string path_;
  int descriptor_;
  int socket_ = -1;
  /// The file's size at the last `stat`.
  std::optional<uint64_t> known_size_;
};

class SystemDisk final : public Disk {
 public:
  FileStat stat(const std::string& path) override { return stat_with(path, 0); }
  FileStat stat_link(const std::string& path) override { return stat_with(path, AT_SYMLINK_NOFOLLOW); }

  std::vector<FileStat> stat_entries(const std::string& folder, std::span<const char* const> names) override {
    std::vector<FileStat> stats(names.size());
    const int descriptor = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return stats;
    for (size_t i = 0; i < names.size(); ++i) {
      if (struct stat status = {}; ::fstatat(descriptor, names[i], &status, 0) == 0) stats[i] = convert(status);
    }
    ::close(descriptor);
    return stats;
  }

  std::optional<std::string> read_link(const std::string& path) override {
    std::error_code is_no_link;
    std::string target = std::filesystem::read_symlink(path, is_no_link);
    return is_no_link ? std::nullopt : std::optional(std::move(target));
  }

  std::string absolute(const std::string& path) override {
    if (is_absolute(path)) return path;
    std::error_code failure;
    const std::string current = std::filesystem::current_path(failure);
    if (failure) throw posix_error(path, "find the absolute path", failure.value());
    return join_path(current, path);
  }

  std::string real_path(const std::string& path) override { return resolve_links(*this, path); }

  std::vector<FolderEntry> list(const std::string& folder) override {
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(::opendir(folder.c_str()), ::closedir);
    if (!listing) throw posix_error(folder, "list this folder");
    std::vector<FolderEntry> entries;
    while (true) {
      errno = 0;
      const dirent* entry = ::readdir(listing.get());
      if (entry == nullptr && errno != 0) throw posix_error(folder, "list this folder");
      if (entry == nullptr) return entries;
      const std::string_view name = entry->d_name;
      if (name == "." || name == "..") continue;
      const FileKind kind = entry->d_type == DT_REG   ? FileKind::file
                            : entry->d_type == DT_DIR ? FileKind::folder
                                                      : stat_link(join_path(folder, name)).kind;
      entries.push_back({std::string(name), kind});
    }
  }

  std::unique_ptr<File> open(const std::string& path, OpenMode mode) override {
    // O_NONBLOCK: opening a named pipe must not wait for a writer.
    if (mode == OpenMode::read) return std::make_unique<SystemFile>(path, O_RDONLY | O_NONBLOCK, "read");
    const int flags = mode == OpenMode::create ? O_WRONLY | O_CREAT | O_EXCL : O_RDWR | O_CREAT | O_NOFOLLOW;
    return std::make_unique<SystemFile>(path, flags, "write");
  }

  std::unique_ptr<File> open_scratch() override {
    std::error_code failure;
    std::string path = std::filesystem::temp_directory_path(failure) / "spritebake-XXXXXX";
    const int descriptor = failure ? -1 : ::mkstemp(path.data());
    if (descriptor < 0) throw posix_error(path, "write", failure ? failure.value() : errno);
    ::close(descriptor);
    std::unique_ptr<File> file = open(path, OpenMode::update);
    remove(path);
    return file;
  }

  std::unique_ptr<FileHold> hold(const std::string& /*path*/) override { return nullptr; }

  void rename(const std::string& from, const std::string& to) override {
    if (::rename(from.c_str(), to.c_str()) != 0) throw posix_error(to, "replace this file");
  }

  void remove(const std::string& path) override {
    if (::unlink(path.c_str()) != 0 && errno != ENOENT) throw posix_error(path, "remove this file");
  }

  bool make_folder(const std::string& path) override {
    if (::mkdir(path.c_str(), 0777) == 0) return true;
    if (errno != EEXIST) throw posix_error(path, "make this folder");
    return false;
  }

  bool remove_folder(const std::string& path) override { return ::rmdir(path.c_str()) == 0; }

  void sync_folder(const std::string& path) override { SystemFile(path, O_RDONLY | O_DIRECTORY, "write").sync(); }

  void sync_together(std::span<const std::string> files, std::span<const std::string> folders) override {
    std::vector<std::string> paths(files.begin(), files.end());
    paths.insert(paths.end(), folders.begin(), folders.end());
    if (paths.empty()) return;
#ifdef __linux__
    // syncfs also waits for whatever other programs have written to the volume, so it pays only for many files.
    constexpr size_t most_synced_singly = 64;
    if (paths.size() > most_synced_singly) return SystemFile(paths.front(), O_RDONLY, "write").sync_volume();
#endif
    // On macOS only the last call flushes the drive, and that covers what the others have sent to it.
    for (const std::string& path : std::span(paths).subspan(1)) SystemFile(path, O_RDONLY, "write").sync_to_drive();
    SystemFile(paths.front(), O_RDONLY, "write").sync();
  }

  std::unique_ptr<FolderLock> lock_folder(const std::string& path, bool wait) override {
    try {
      auto folder = std::make_unique<SystemFile>(path, O_RDONLY | O_DIRECTORY, "lock this folder");
      // 1. We open the folder and wait. 2. The holder removes it. 3. A third process makes and locks a new one.
      // So the lock counts only if the path still leads to the folder that we opened.
      if (!folder->lock(wait) || !folder->stat().is_same_file(stat(path))) return nullptr;
      return folder;
    } catch (const DiskError& error) {
      if (error.fault() != DiskFault::absent) throw;
      return nullptr;
    }
  }

  int64_t now_ns() override {
    return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
  }

 private:
  static FileStat stat_with(const std::string& path, int flags) {
    struct stat status = {};
    if (::fstatat(AT_FDCWD, path.c_str(), &status, flags) == 0) return convert(status);
    if (errno != ENOENT && errno != ENOTDIR) throw posix_error(path, "read");
    return {};
  }
};

}  // namespace

DiskError posix_error(const std::string& path, std::string_view action, int code) {
  return {path, action, fault_of(code), to_lower(std::generic_category().message(code))};
}

Disk& system_disk() {
  static SystemDisk disk;
  return disk;
}

}  // namespace spritebake

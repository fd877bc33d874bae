// The disk on POSIX systems.
#include "base/disk.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <filesystem>
#include <system_error>
#include <thread>

#include "base/path.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

namespace spritebake {
namespace {

const char* remedy_for(int code) {
  switch (code) {
    case ELOOP: return "a link here leads back to itself; remove it or point it at a real file";
    case EACCES: return "check the permissions of this path and of the folders above it";
    case ENOSPC:
    case EDQUOT:
    case EFBIG: return "free some space and run the command again";
    default: return "";
  }
}

FileStat convert(const struct stat& status) {
  constexpr int64_t second = 1'000'000'000;
  const FileKind kind = S_ISREG(status.st_mode)   ? FileKind::file
                        : S_ISDIR(status.st_mode) ? FileKind::folder
                        : S_ISLNK(status.st_mode) ? FileKind::link
                                                  : FileKind::other;
  return {kind,
          static_cast<uint64_t>(status.st_size),
          status.st_dev,
          status.st_ino,
          status.st_mtim.tv_sec * second + status.st_mtim.tv_nsec,
          status.st_ctim.tv_sec * second + status.st_ctim.tv_nsec};
}

class SystemFile final : public File, public FolderLock {
 public:
  SystemFile(std::string path, int flags, std::string_view action)
      : path_(std::move(path)), descriptor_(::open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
    check(descriptor_, action);
  }
  SystemFile(const SystemFile&) = delete;
  SystemFile& operator=(const SystemFile&) = delete;
  ~SystemFile() override { ::close(descriptor_); }

  FileStat stat() override {
    struct stat status = {};
    check(::fstat(descriptor_, &status), "read");
    return convert(status);
  }

  size_t read(uint64_t offset, std::span<char> buffer) override {
    size_t done = 0;
    while (done < buffer.size()) {
      const size_t count =
          check(::pread(descriptor_, &buffer[done], buffer.size() - done, static_cast<off_t>(offset + done)), "read");
      if (count == 0) break;
      done += count;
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
    // EINVAL: the file system has nothing to sync, as with folders on some network mounts.
    if (::fsync(descriptor_) != 0 && errno != EINVAL) throw DiskError(path_, "write", errno);
  }

  bool lock(bool wait) {
    // Polled: a Ctrl-C that came just before a blocking call would go unnoticed for as long as the lock is held.
    while (::flock(descriptor_, LOCK_EX | LOCK_NB) != 0) {
      if (errno != EWOULDBLOCK && errno != EINTR) throw DiskError(path_, "lock this folder", errno);
      if (!wait) return false;
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
      stop_if_interrupted();
    }
    return true;
  }

 private:
  size_t check(ssize_t result, std::string_view action) const {
    if (result < 0) throw DiskError(path_, action, errno);
    return static_cast<size_t>(result);
  }

  std::string path_;
  int descriptor_;
};

class SystemDisk final : public Disk {
 public:
  FileStat stat(const std::string& path) override { return stat_with(path, 0); }
  FileStat stat_link(const std::string& path) override { return stat_with(path, AT_SYMLINK_NOFOLLOW); }

  std::string real_path(const std::string& path) override {
    int links_left = 40;  // where Linux, too, takes a chain of links for a loop
    std::error_code failure;
    return resolve("/", std::filesystem::absolute(join_path(path, "."), failure).string(), links_left);
  }

std::vector<FolderEntry> list(const std::string& folder) override {
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(::opendir(folder.c_str()), ::closedir);
    if (!listing) throw DiskError(folder, "list this folder", errno);
    std::vector<FolderEntry> entries;
    while (true) {
      errno = 0;
      const dirent* entry = ::readdir(listing.get());
      if (entry == nullptr && errno != 0) throw DiskError(folder, "list this folder", errno);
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
    if (descriptor < 0) throw DiskError(path, "write", failure ? failure.value() : errno);
    ::close(descriptor);
    std::unique_ptr<File> file = open(path, OpenMode::update);
    remove(path);
    return file;
  }

  void rename(const std::string& from, const std::string& to) override {
    if (::rename(from.c_str(), to.c_str()) != 0) throw DiskError(to, "replace this file", errno);
  }

  void remove(const std::string& path) override {
    if (::unlink(path.c_str()) != 0 && errno != ENOENT) throw DiskError(path, "remove this file", errno);
  }

  bool make_folder(const std::string& path) override {
    if (::mkdir(path.c_str(), 0777) == 0) return true;
    if (errno != EEXIST) throw DiskError(path, "make this folder", errno);
    return false;
  }

  bool remove_folder(const std::string& path) override { return ::rmdir(path.c_str()) == 0; }

  void sync_folder(const std::string& path) override { SystemFile(path, O_RDONLY | O_DIRECTORY, "write").sync(); }

  std::unique_ptr<FolderLock> lock_folder(const std::string& path, bool wait) override {
    try {
      auto folder = std::make_unique<SystemFile>(path, O_RDONLY | O_DIRECTORY, "lock this folder");
      // 1. We open the folder and wait. 2. The holder removes it. 3. A third process makes and locks a new one.
      // So the lock counts only if the path still leads to the folder that we opened.
      if (!folder->lock(wait) || !folder->stat().is_same_file(stat(path))) return nullptr;
      return folder;
    } catch (const DiskError& error) {
      if (error.code() != ENOENT) throw;
      return nullptr;
    }
  }

  int64_t now_ns() override {
    return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
  }

 private:
  /// Unlike realpath(3), this follows a link whose target does not exist yet.
  static std::string resolve(const std::string& from, const std::string& path, int& links_left) {
    std::string real = path.starts_with('/') ? "/" : from;
    for (const std::string_view part : split(path, '/')) {
      if (part.empty() || part == ".") continue;
      const std::string next = part == ".." ? parent_of(real) : join_path(real, part);
      std::error_code is_no_link;
      const std::string target = std::filesystem::read_symlink(next, is_no_link);
      real = is_no_link || --links_left < 0 ? next : resolve(real, target, links_left);
    }
    return real;
  }

  static FileStat stat_with(const std::string& path, int flags) {
    struct stat status = {};
    if (::fstatat(AT_FDCWD, path.c_str(), &status, flags) == 0) return convert(status);
    if (errno != ENOENT && errno != ENOTDIR) throw DiskError(path, "read", errno);
    return {};
  }
};

}  // namespace

DiskError::DiskError(const std::string& path, std::string_view action, int code)
    : Error({path}, fmt::format("cannot {}: {}", action, to_lower(std::generic_category().message(code))),
            remedy_for(code)),
      code_(code) {}

bool DiskError::is_full() const { return code_ == ENOSPC || code_ == EDQUOT || code_ == EFBIG; }

Disk& system_disk() {
  static SystemDisk disk;
  return disk;
}

}  // namespace spritebake

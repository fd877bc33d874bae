#include "start/one_file_disk.hpp"

#include <cerrno>

#include "base/path.hpp"
#include "engine/project.hpp"

namespace spritebake {
namespace {

class FileInMemory final : public File {
 public:
  explicit FileInMemory(std::string_view bytes) : bytes_(bytes) {}

  FileStat stat() override { return {.kind = FileKind::file, .size = bytes_.size()}; }
  size_t read(uint64_t offset, std::span<char> buffer) override {
    return offset < bytes_.size() ? bytes_.copy(buffer.data(), buffer.size(), offset) : 0;
  }
  void write(uint64_t /*offset*/, std::string_view /*bytes*/) override { throw DiskError({}, "write", EROFS); }
  void truncate(uint64_t /*size*/) override { throw DiskError({}, "write", EROFS); }
  void sync() override {}

 private:
  std::string_view bytes_;
};

std::string plain_path(const std::string& path) {
  return path.starts_with(OneFileDisk::root) ? "." + path.substr(OneFileDisk::root.size()) : path;
}

}  // namespace

OneFileDisk::OneFileDisk(Disk& real, const std::string& name, std::string bytes)
    : real_(real), path_(join_path(root, name)), bytes_(std::move(bytes)) {}

FileStat OneFileDisk::stat(const std::string& path) {
  // The engine reads no source from a project's out/, but this folder is no project.
  if (path == join_path(root, default_out_folder)) return {};
  return path == path_ ? FileInMemory(bytes_).stat() : real_.stat(plain_path(path));
}

FileStat OneFileDisk::stat_link(const std::string& path) {
  return path == path_ ? stat(path) : real_.stat_link(plain_path(path));
}

std::vector<FolderEntry> OneFileDisk::list(const std::string& folder) { return real_.list(plain_path(folder)); }

std::unique_ptr<File> OneFileDisk::open(const std::string& path, OpenMode mode) {
  if (path == path_) return std::make_unique<FileInMemory>(bytes_);
  return real_.open(plain_path(path), mode);
}

std::string OneFileDisk::real_path(const std::string& path) { return real_.real_path(plain_path(path)); }

}  // namespace spritebake

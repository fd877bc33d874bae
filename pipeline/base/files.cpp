#include "base/files.hpp"

#include <cerrno>

#include "base/path.hpp"
#include "base/text.hpp"

namespace spritebake {
namespace {

void check_readable(const std::string& path, const FileStat& stat, uint64_t limit) {
  if (stat.kind == FileKind::folder) throw Error({path}, "this is a folder, not a file");
  if (stat.kind != FileKind::file) {
    throw Error({path}, "this is a named pipe or a device, not a regular file", "remove or rename it");
  }
  if (stat.size > limit) {
    throw Error({path},
                fmt::format("this file has {}, over the limit of {} MiB", count_of(stat.size, "byte"), limit >> 20));
  }
}

}  // namespace

FileContent read_file(Disk& disk, const std::string& path, uint64_t limit) {
  const std::unique_ptr<File> file = disk.open(path, OpenMode::read);
  FileContent content{file->stat()};
  while (true) {
    check_readable(path, content.stat, limit);
    // 1. We learn the size. 2. A longer version is saved in place. 3. We would read only its start, and call a good
    // file damaged. One byte more shows that.
    content.bytes.resize(content.stat.size + 1);
    content.bytes.resize(file->read(0, content.bytes));
    if (content.bytes.size() <= content.stat.size) return content;
    const FileStat now = file->stat();
    if (now == content.stat) return content;
    content.stat = now;
  }
}

void write_new_file(Disk& disk, const std::string& path, std::string_view bytes) {
  disk.remove(path);
  const std::unique_ptr<File> file = disk.open(path, OpenMode::create);
  file->write(0, bytes);
  file->sync();
}

std::string staging_path(const std::string& path) {
  return join_path(parent_of(path), fmt::format(".{}.new", file_name(path)));
}

void replace_file(Disk& disk, const std::string& path, std::string_view bytes) {
  const std::string staged = staging_path(path);
  try {
    write_new_file(disk, staged, bytes);
    disk.rename(staged, path);
  } catch (const Error& error) {
    remove_quietly(disk, staged);
    throw error.at({path});
  }
  disk.sync_folder(parent_of(path));
}

void make_folders(Disk& disk, const std::string& path) {
  if (disk.stat(path).kind == FileKind::folder) return;
  const std::string parent = parent_of(path);
  if (parent != path) make_folders(disk, parent);
  if (disk.make_folder(path)) {
    disk.sync_folder(parent);
  } else if (const FileKind kind = disk.stat_link(path).kind; kind != FileKind::folder && kind != FileKind::absent) {
    throw DiskError(path, "make this folder", EEXIST);
  }
}

std::unique_ptr<FolderLock> make_and_lock(Disk& disk, const std::string& path, const std::function<void()>& on_wait) {
  while (true) {
    make_folders(disk, path);
    if (auto lock = disk.lock_folder(path, false)) return lock;
    if (on_wait) on_wait();
    if (auto lock = disk.lock_folder(path, true)) return lock;
  }
}

void remove_quietly(Disk& disk, const std::string& path) noexcept {
  Diagnostics().attempt([&] { disk.remove(path); });
}

}  // namespace spritebake

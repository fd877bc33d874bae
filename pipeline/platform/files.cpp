#include "platform/files.hpp"

#include <algorithm>

#include "base/path.hpp"
#include "base/text.hpp"

namespace spritebake {
namespace {

const char* remedy_for(DiskFault fault) {
  switch (fault) {
    case DiskFault::link_loop: return "a link here leads back to itself; remove it or point it at a real file";
    case DiskFault::denied: return "check the permissions of this path and of the folders above it";
    case DiskFault::in_use: return "close it there, and run the command again";
    case DiskFault::full: return "free some space and run the command again";
    default: return "";
  }
}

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

/// Runs `work`, and names `path` in its failure instead of the staged file.
template <class Work>
void at_path(const std::string& path, Work work) {
  try {
    work();
  } catch (const DiskError& error) {
    throw error.about(path, "write");
  }
}

std::string resolve_from(Disk& disk, const std::string& from, const std::string& path, int& links_left) {
  std::string real = is_absolute(path) ? "/" : from;
  for (const std::string_view part : parts_of(path)) {
    const std::string next = part == ".." ? parent_of(real) : join_path(real, part);
    const std::optional<std::string> target = disk.read_link(next);
    real = !target || --links_left < 0 ? next : resolve_from(disk, real, *target, links_left);
  }
  return real;
}

}  // namespace

DiskError::DiskError(const std::string& path, std::string_view action, DiskFault fault, std::string reason)
    : Error({path}, fmt::format("cannot {}: {}", action, reason), remedy_for(fault)),
      fault_(fault),
      reason_(std::move(reason)) {}

std::vector<FileStat> Disk::stat_entries(const std::string& folder, std::span<const char* const> names) {
  std::vector<FileStat> stats(names.size());
  for (size_t i = 0; i < names.size(); ++i)
    Diagnostics().attempt([&] { stats[i] = stat(join_path(folder, names[i])); });
  return stats;
}

void Disk::sync_together(std::span<const std::string> files, std::span<const std::string> folders) {
  for (const std::string& path : files) open(path, OpenMode::update)->sync();
  for (const std::string& path : folders) sync_folder(path);
}

FileContent read_file(Disk& disk, const std::string& path, uint64_t limit) {
  const std::unique_ptr<File> file = disk.open(path, OpenMode::read);
  FileContent content{file->stat()};
  while (true) {
    check_readable(path, content.stat, limit);
    // 1. We learn the size. 2. A longer version is saved in place. 3. We would read only its start, and call a good
    // file damaged. So we ask for one byte more than the size, which shows whether the file has grown.
    content.bytes.resize(static_cast<size_t>(content.stat.size) + 1);
    content.bytes.resize(file->read(0, content.bytes));
    if (content.bytes.size() <= content.stat.size) return content;
    const FileStat now = file->stat();
    if (now == content.stat) return content;
    content.stat = now;
  }
}

std::unique_ptr<File> write_unsynced_file(Disk& disk, const std::string& path, std::string_view bytes) {
  disk.remove(path);
  std::unique_ptr<File> file = disk.open(path, OpenMode::create);
  file->write(0, bytes);
  return file;
}

void write_new_file(Disk& disk, const std::string& path, std::string_view bytes) {
  write_unsynced_file(disk, path, bytes)->sync();
}

std::string staging_path(const std::string& path) {
  return join_path(parent_of(path), fmt::format(".{}.new", file_name(path)));
}

std::string read_start(Disk& disk, const std::string& path, size_t count) {
  std::string bytes(count, '\0');
  bytes.resize(disk.open(path, OpenMode::read)->read(0, bytes));
  return bytes;
}

StagedFile::StagedFile(Disk& disk, std::string path) : disk_(disk), path_(std::move(path)) {
  at_path(path_, [&] {
    disk_.remove(staging_path(path_));
    file_ = disk_.open(staging_path(path_), OpenMode::create);
  });
}

StagedFile::~StagedFile() {
  file_.reset();
  if (!committed_) remove_quietly(disk_, staging_path(path_));
}

void StagedFile::append(std::string_view bytes) {
  at_path(path_, [&] { file_->write(size_, bytes); });
  size_ += bytes.size();
}

void StagedFile::commit() {
  at_path(path_, [&] {
    file_->sync();
    file_.reset();
    disk_.rename(staging_path(path_), path_);
  });
  committed_ = true;
  disk_.sync_folder(parent_of(path_));
}

void replace_file(Disk& disk, const std::string& path, std::string_view bytes) {
  StagedFile file(disk, path);
  file.append(bytes);
  file.commit();
}

void make_folders(Disk& disk, const std::string& path) {
  if (disk.stat(path).kind == FileKind::folder) return;
  const std::string parent = parent_of(path);
  if (parent != path) make_folders(disk, parent);
  if (disk.make_folder(path)) {
    disk.sync_folder(parent);
  } else if (const FileKind kind = disk.stat_link(path).kind; kind != FileKind::folder && kind != FileKind::absent) {
    throw DiskError(path, "make this folder", DiskFault::exists, "file exists");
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

std::string resolve_links(Disk& disk, const std::string& path) {
  int links_left = most_links;
  return resolve_from(disk, "/", disk.absolute(path), links_left);
}

std::string absolute_path(Disk& disk, const std::string& path) {
  const std::string whole = disk.absolute(path);
  std::string plain(root_of(whole));
  for (const std::string_view part : parts_of(whole))
    plain = part == ".." ? parent_of(disk.real_path(plain)) : join_path(plain, part);
  return plain;
}

}  // namespace spritebake

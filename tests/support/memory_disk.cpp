#include "support/memory_disk.hpp"

#include <algorithm>

#include "base/path.hpp"
#include "base/text.hpp"

namespace spritebake {

struct MemoryDisk::Inode {
  FileStat stat;
  std::string bytes;
  Entries entries;
  std::string synced_bytes;
  Entries synced_entries;

  FileStat current() const {
    FileStat result = stat;
    result.size = bytes.size();
    return result;
  }

  std::shared_ptr<Inode> copy() const {
    auto twin = std::make_shared<Inode>(*this);
    for (auto& [name, child] : twin->entries) child = child->copy();
    for (auto& [name, child] : twin->synced_entries) {
      const bool still_there = entries.contains(name) && entries.at(name) == child;
      child = still_there ? twin->entries.at(name) : child->copy();
    }
    return twin;
  }

  void sync_all() {
    synced_bytes = bytes;
    synced_entries = entries;
    for (const auto& [name, child] : entries) child->sync_all();
  }

  void lose_unsynced(std::mt19937* chance) {
    const auto survives = [&] { return chance != nullptr && (*chance)() % 2 == 0; };
    constexpr size_t block = 4096;
    const std::string written = std::exchange(bytes, synced_bytes);
    if (survives()) bytes.resize(written.size());
    for (size_t at = 0; at < std::min(bytes.size(), written.size()); at += block) {
      if (survives()) written.copy(&bytes[at], std::min(block, bytes.size() - at), at);
    }
    const Entries changed = std::exchange(entries, synced_entries);
    for (const auto& [name, child] : synced_entries) {
      if (!changed.contains(name) && survives()) entries.erase(name);
    }
    for (const auto& [name, child] : changed) {
      if (survives()) entries[name] = child;
    }
    synced_bytes = bytes;
    synced_entries = entries;
    for (const auto& [name, child] : entries) child->lose_unsynced(chance);
  }

  void collect(const std::string& prefix, std::map<std::string, std::string>& files) const {
    for (const auto& [name, child] : entries) {
      if (child->stat.kind == FileKind::file) files[prefix + name] = child->bytes;
      child->collect(prefix + name + "/", files);
    }
  }
};

class MemoryDisk::OpenFile final : public File {
 public:
  OpenFile(MemoryDisk& disk, std::string path, std::shared_ptr<Inode> inode)
      : disk_(disk), path_(std::move(path)), inode_(std::move(inode)) {}

  FileStat stat() override {
    const auto lock = disk_.enter("fstat", path_);
    return inode_->current();
  }
  size_t read(uint64_t offset, std::span<char> buffer) override {
    const auto lock = disk_.enter("read", path_);
    return offset > inode_->bytes.size() ? 0 : inode_->bytes.copy(buffer.data(), buffer.size(), offset);
  }
  void write(uint64_t offset, std::string_view bytes) override {
    const auto lock = disk_.enter("write", path_);
    resize(std::max(inode_->bytes.size(), offset + bytes.size()));
    bytes.copy(&inode_->bytes[offset], bytes.size());
  }
  void truncate(uint64_t size) override {
    const auto lock = disk_.enter("truncate", path_);
    resize(size);
  }
  void sync() override {
    const auto lock = disk_.enter("sync", path_);
    inode_->synced_bytes = inode_->bytes;
  }

 private:
  void resize(size_t size) {
    inode_->bytes.resize(size);
    inode_->stat.modified_ns = inode_->stat.changed_ns = disk_.now_ns_;
  }

  MemoryDisk& disk_;
  std::string path_;
  std::shared_ptr<Inode> inode_;
};

namespace {

std::string name_of(const std::string& path) { return std::string(file_name(path)); }

}  // namespace

MemoryDisk::MemoryDisk() : root_(make_inode(FileKind::folder)) {}

MemoryDisk::MemoryDisk(const MemoryDisk& other)
    : Disk(other),
      ignores_case(other.ignores_case),
      now_ns_(other.now_ns_),
      inodes_(other.inodes_),
      has_links_(other.has_links_),
      root_(other.root_->copy()) {}

std::unique_lock<std::recursive_mutex> MemoryDisk::enter(std::string_view call, const std::string& path) {
  std::unique_lock lock(mutex_);
  if (before_call) before_call(call, path);
  return lock;
}

std::shared_ptr<MemoryDisk::Inode> MemoryDisk::make_inode(FileKind kind) {
  return std::make_shared<Inode>(Inode{{kind, 0, {1, ++inodes_}, now_ns_, now_ns_}});
}

std::string MemoryDisk::spelled(const Inode& folder, std::string_view name) const {
  if (!ignores_case) return std::string(name);
  for (const auto& [known, child] : folder.entries) {
    if (fold_case(known) == fold_case(name)) return known;
  }
  return std::string(name);
}

void MemoryDisk::unlist(const std::string& path) {
  Inode& folder = *find(parent_of(path));
  folder.entries.erase(spelled(folder, file_name(path)));
}

std::string MemoryDisk::resolve(const std::string& path) const {
  if (!has_links_) return path;
  std::string real = "/";
  for (const std::string_view part : split(path, '/')) {
    if (part.empty() || part == ".") continue;
    real = join_path(real, part);
    const std::shared_ptr<Inode> inode = find_link(real);
    if (inode && inode->stat.kind == FileKind::link) real = resolve(inode->bytes);
  }
  return real;
}

std::shared_ptr<MemoryDisk::Inode> MemoryDisk::find_link(const std::string& path) const {
  std::shared_ptr<Inode> inode = root_;
  for (const std::string_view part : split(path, '/')) {
    if (part.empty() || part == ".") continue;
    if (inode->stat.kind == FileKind::link) inode = find(inode->bytes);
    if (!inode) return nullptr;
    const auto child = inode->entries.find(spelled(*inode, part));
    if (child == inode->entries.end()) return nullptr;
    inode = child->second;
  }
  return inode;
}

MemoryDisk::Inode& MemoryDisk::folder_at(const std::string& path, std::string_view action) const {
  const std::shared_ptr<Inode> inode = find(path);
  if (!inode || inode->stat.kind != FileKind::folder)
    throw DiskError(path, action, inode ? DiskFault::other : DiskFault::absent, "there is no such folder");
  return *inode;
}

FileStat MemoryDisk::stat(const std::string& path) {
  const auto lock = enter("stat", path);
  const std::shared_ptr<Inode> inode = find(path);
  return inode ? inode->current() : FileStat{};
}

FileStat MemoryDisk::stat_link(const std::string& path) {
  const auto lock = enter("stat", path);
  const std::shared_ptr<Inode> inode = find_link(path);
  return inode ? inode->current() : FileStat{};
}

std::optional<std::string> MemoryDisk::read_link(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<Inode> inode = find_link(path);
  return inode && inode->stat.kind == FileKind::link ? std::optional(inode->bytes) : std::nullopt;
}

std::string MemoryDisk::real_path(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  ++paths_resolved;
  return resolve(path);
}

std::vector<FolderEntry> MemoryDisk::list(const std::string& folder) {
  const auto lock = enter("list", folder);
  const Entries& entries = folder_at(folder, "list this folder").entries;
  // Backwards, so that code which forgets to sort is found out.
  std::vector<FolderEntry> listed;
  for (const auto& [name, child] : entries) listed.push_back({name, child->stat.kind});
  std::reverse(listed.begin(), listed.end());
  return listed;
}

std::unique_ptr<File> MemoryDisk::open(const std::string& path, OpenMode mode) {
  const auto lock = enter(mode == OpenMode::read ? "open" : "create", path);
  std::shared_ptr<Inode> inode = find(path);
  if (!inode && mode == OpenMode::read) throw DiskError(path, "read", DiskFault::absent, "no such file");
  if (inode && mode == OpenMode::create) throw DiskError(path, "write", DiskFault::exists, "file exists");
  if (!inode) inode = folder_at(parent_of(path), "write").entries[name_of(path)] = make_inode(FileKind::file);
  return std::make_unique<OpenFile>(*this, path, inode);
}

std::unique_ptr<File> MemoryDisk::open_scratch() {
  const auto lock = enter("create", "/scratch");
  return std::make_unique<OpenFile>(*this, "/scratch", make_inode(FileKind::file));
}

std::unique_ptr<FileHold> MemoryDisk::hold(const std::string& path) {
  const auto lock = enter("hold", path);
  return nullptr;
}

void MemoryDisk::rename(const std::string& from, const std::string& to) {
  const auto lock = enter("rename", to);
  const std::shared_ptr<Inode> inode = find_link(from);
  if (!inode) throw DiskError(to, "replace this file", DiskFault::absent, "no such file");
  const std::shared_ptr<Inode> old = find_link(to);
  if (old && old != inode && old->stat.kind == FileKind::folder)
    throw DiskError(to, "replace this file", DiskFault::other, "is a folder");
  Inode& folder = folder_at(parent_of(to), "replace this file");
  inode->stat.changed_ns = now_ns_;
  unlist(from);
  unlist(to);
  folder.entries[name_of(to)] = inode;
}

void MemoryDisk::remove(const std::string& path) {
  const auto lock = enter("remove", path);
  const std::shared_ptr<Inode> inode = find_link(path);
  if (inode && inode->stat.kind == FileKind::folder)
    throw DiskError(path, "remove this file", DiskFault::other, "is a folder");
  if (inode) unlist(path);
}

bool MemoryDisk::make_folder(const std::string& path) {
  const auto lock = enter("make_folder", path);
  Inode& folder = folder_at(parent_of(path), "make this folder");
  return folder.entries.emplace(spelled(folder, file_name(path)), make_inode(FileKind::folder)).second;
}

bool MemoryDisk::remove_folder(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  if (!Diagnostics().attempt([&] { enter("remove_folder", path); })) return false;
  const std::shared_ptr<Inode> inode = find_link(path);
  if (!inode || inode->stat.kind != FileKind::folder || !inode->entries.empty()) return false;
  unlist(path);
  return true;
}

void MemoryDisk::sync_folder(const std::string& path) {
  const auto lock = enter("sync_folder", path);
  Inode& folder = folder_at(path, "write");
  folder.synced_entries = folder.entries;
}

std::unique_ptr<FolderLock> MemoryDisk::lock_folder(const std::string& path, bool /*wait*/) {
  const auto lock = enter("lock_folder", path);
  return find(path) ? std::make_unique<FolderLock>() : nullptr;
}

int64_t MemoryDisk::now_ns() {
  const std::scoped_lock lock(mutex_);
  return now_ns_;
}

void MemoryDisk::save(const std::string& path, std::string bytes) {
  const std::scoped_lock lock(mutex_);
  Inode* inode = root_.get();
  for (const std::string_view part : split(path, '/')) {
    if (part.empty()) continue;
    const std::string name = spelled(*inode, part);
    std::shared_ptr<Inode>& child = inode->entries[name];
    if (!child) child = make_inode(FileKind::folder);
    inode->synced_entries[name] = child;
    inode = child.get();
  }
  inode->stat.kind = FileKind::file;
  inode->stat.modified_ns = inode->stat.changed_ns = now_ns_;
  inode->synced_bytes = inode->bytes = std::move(bytes);
}

void MemoryDisk::link(const std::string& path, const std::string& target) {
  const std::scoped_lock lock(mutex_);
  save(path, target);
  find_link(path)->stat.kind = FileKind::link;
  has_links_ = true;
}

void MemoryDisk::erase(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  if (const std::shared_ptr<Inode> parent = find(parent_of(path))) {
    parent->entries.erase(name_of(path));
    parent->synced_entries.erase(name_of(path));
  }
}

bool MemoryDisk::exists(const std::string& path) const {
  const std::scoped_lock lock(mutex_);
  return find(path) != nullptr;
}

std::string MemoryDisk::content(const std::string& path) const {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<Inode> inode = find(path);
  if (!inode) throw DiskError(path, "read", DiskFault::absent, "no such file");
  return inode->bytes;
}

std::map<std::string, std::string> MemoryDisk::tree(const std::string& folder) const {
  const std::scoped_lock lock(mutex_);
  std::map<std::string, std::string> files;
  if (const std::shared_ptr<Inode> inode = find(folder)) inode->collect("", files);
  return files;
}

void MemoryDisk::pass_time(int seconds) {
  const std::scoped_lock lock(mutex_);
  now_ns_ += int64_t{seconds} * 1'000'000'000;
}

void MemoryDisk::sync_all() {
  const std::scoped_lock lock(mutex_);
  root_->sync_all();
}

void MemoryDisk::crash(std::mt19937* chance) {
  const std::scoped_lock lock(mutex_);
  root_->lose_unsynced(chance);
  // A rename that half survived leaves one file under two names, which are separate files from here on.
  root_ = root_->copy();
}

}  // namespace spritebake

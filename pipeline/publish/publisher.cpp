#include "publish/publisher.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "platform/files.hpp"
#include "publish/provenance.hpp"

namespace spritebake {
namespace {

/// A staged file always lies directly in the atlas's folder, so that staging creates no subfolder.
std::string staged_name(const std::string& name) { return ".staged-" + to_hex(hash_bytes(name)); }

/// Returns the folders that contain these files, at any depth. Each folder comes before its parent.
std::set<std::string, std::greater<>> subfolders_of(const std::set<std::string>& names) {
  std::set<std::string, std::greater<>> folders;
  for (const std::string& name : names) {
    for (std::string above = parent_of(name); above != "."; above = parent_of(above)) folders.insert(above);
  }
  return folders;
}

/// Whether the file is the manifest of a further scale.
/// Such a manifest lies in its scale's folder, or has its scale's suffix.
bool is_scale_manifest(const std::string& name) {
  return name.ends_with(std::string("/") + manifest_name) ||
         (name != manifest_name && name.starts_with(without_extension(manifest_name)) && name.ends_with(".json") &&
          file_name(name) == name);
}

}  // namespace

Publisher::~Publisher() {
  holds_.clear();
  const bool unstaged = Diagnostics().attempt([&] {
    for (const std::string& name : staged_) disk().remove(path_of(staged_name(name)));
    remove_empty_folders(staged_);
  });
  // The journal must stay while it is the only record of some file.
  if (!unstaged || !journal_begun_ || swapping_ || ownership().was_interrupted) return;
  Diagnostics().attempt([&] {
    disk().sync_folder(folder());
    remove_journal(disk(), folder());
  });
}

void Publisher::begin_journal() {
  if (journal_written_) return;
  const std::string path = path_of(journal_name);
  if (disk().stat_link(path).exists() && (ownership().other || !read_file_list(disk(), path))) {
    throw foreign_file(path, ownership().other);
  }
  std::set<std::string> names = ownership().written;
  for (const std::string& name : wanted()) names.insert({name, staged_name(name)});
  journal_begun_ = true;
  write_file_list(disk(), path, owner(), names);
  journal_written_ = true;
}

void Publisher::stage(const std::string& name, std::string_view bytes) {
  {
    const std::scoped_lock lock(staging_mutex_);
    begin_journal();
    staged_.insert(name);
  }
  try {
    constexpr size_t least_bytes_to_start_on = 64 << 10;
    const std::unique_ptr<File> file = write_unsynced_file(disk(), path_of(staged_name(name)), bytes);
    if (bytes.size() >= least_bytes_to_start_on) file->start_sync();
  } catch (const Error& error) {
    throw error.at({path_of(name)});
  }
}

void Publisher::put(const std::string& name, std::string_view bytes, const FileFacts& facts) {
  Comparison::put(name, bytes, facts);
  if (!has_obstacles()) return stage(name, bytes);
  const std::scoped_lock lock(staging_mutex_);
  waiting_[name] = bytes;
}

void Publisher::sync_staged() {
  std::vector<std::string> paths;
  paths.reserve(staged_.size());
  for (const std::string& name : staged_) paths.push_back(path_of(staged_name(name)));
  try {
    disk().sync_together(paths, {});
  } catch (const Error& error) {
    throw error.at({folder()});
  }
}

void Publisher::sync_subfolders(const std::set<std::string>& names) {
  std::vector<std::string> paths;
  for (const std::string& subfolder : subfolders_of(names)) {
    if (disk().stat_link(path_of(subfolder)).kind == FileKind::folder) paths.push_back(path_of(subfolder));
  }
  disk().sync_together({}, paths);
}

void Publisher::make_subfolders() {
  const auto subfolders = subfolders_of(staged_);
  std::set<std::string> parents;
  for (const std::string& subfolder : std::vector(subfolders.rbegin(), subfolders.rend())) {
    bool is_free = disk().stat_link(path_of(subfolder)).kind != FileKind::folder;
    for (std::string above = subfolder; above != "."; above = parent_of(above)) {
      if (is_free && is_obsolete(above)) is_free = disk().stat_link(path_of(above)).kind != FileKind::file;
    }
    if (is_free && disk().make_folder(path_of(subfolder))) parents.insert(parent_of(path_of(subfolder)));
  }
  disk().sync_together({}, std::vector(parents.begin(), parents.end()));
}

void Publisher::hold_files(const std::vector<FileChange>& changes) {
  const auto hold = [&](const std::string& name) { holds_[name] = disk().hold(path_of(name)); };
  for (const auto& [name, cause] : changes) {
    // An added file has no old version to hold, unless that version is listed under another spelling.
    // Its name may also be taken by a folder.
    if (cause != FileChange::Cause::added && cause != FileChange::Cause::missing) hold(name);
    if (staged_.contains(name)) hold(staged_name(name));
  }
}

void Publisher::remove_held(const std::string& name) {
  disk().remove(path_of(name));
  holds_.erase(name);
}

void Publisher::swap_in(const std::string& name) {
  holds_.erase(name);
  disk().rename(path_of(staged_name(name)), path_of(name));
  holds_.erase(staged_name(name));
}

void Publisher::remove_obsolete(const std::vector<FileChange>& changes) {
  for (const auto& [name, cause] : changes) {
    if (!is_scale_manifest(name) || disk().stat_link(path_of(name)).kind != FileKind::file) continue;
    remove_held(name);
    disk().sync_folder(parent_of(path_of(name)));
  }
  std::set<std::string> removed;
  for (const auto& [name, cause] : changes) {
    if (cause != FileChange::Cause::unwanted || name == provenance_name) continue;
    remove_held(name);
    removed.insert(name);
  }
  // 1. A bake swaps a file and is killed before it syncs. 2. We find that the file is correct, and leave it.
  // 3. The power fails after our manifest is in place.
  // So we also sync the folders that the killed bake may have changed.
  if (ownership().was_interrupted) removed.insert(ownership().written.begin(), ownership().written.end());
  sync_subfolders(removed);
  remove_empty_folders(ownership().written, wanted());
  if (!is_obsolete(provenance_name) || disk().stat_link(path_of(provenance_name)).kind == FileKind::folder) return;
  // provenance.json is removed last. On a full disk there is no journal, so it is the only record of the other files.
  disk().sync_folder(folder());
  remove_held(provenance_name);
}

void Publisher::swap_files(const std::vector<FileChange>& changes) {
  remove_obsolete(changes);
  make_subfolders();
  for (const std::string& name : staged_) {
    if (disk().stat_link(path_of(name)).kind == FileKind::folder) remove_empty_tree(path_of(name));
    if (name != manifest_name && !is_scale_manifest(name)) swap_in(name);
  }
  sync_subfolders(staged_);
  for (const std::string& name : staged_) {
    if (!is_scale_manifest(name)) continue;
    swap_in(name);
    disk().sync_folder(parent_of(path_of(name)));
  }
  disk().sync_folder(folder());
}

void Publisher::remove_empty_folders(const std::set<std::string>& names, const std::set<std::string>& kept) {
  const auto needed = subfolders_of(kept);
  for (const std::string& subfolder : subfolders_of(names)) {
    if (needed.contains(subfolder) || passes_through_link(disk(), folder(), subfolder)) continue;
    disk().remove_folder(path_of(subfolder));
  }
}

void Publisher::remove_empty_tree(const std::string& path) {
  for (const FolderEntry& entry : disk().list(path)) {
    if (entry.kind == FileKind::folder) remove_empty_tree(join_path(path, entry.name));
  }
  disk().remove_folder(path);
}

std::vector<FileChange> Publisher::commit() {
  std::vector<FileChange> all = changes();
  if (all.empty() && !ownership().was_interrupted) return all;
  for (const auto& [name, bytes] : waiting_) stage(name, bytes);
  // Files that an interrupted bake staged under the same names have now been overwritten and are about to be renamed.
  // They must not be removed as unwanted.
  std::set<std::string> restaged;
  for (const std::string& name : staged_) restaged.insert(staged_name(name));
  std::erase_if(all, [&](const FileChange& change) { return restaged.contains(change.name); });
  try {
    begin_journal();
  } catch (const DiskError& error) {
    // People remove an atlas to free disk space, so removal must work even when there is no room for the journal.
    if (!wanted().empty() || !error.is_full()) throw;
  }
  // Creating a folder takes disk space, so do it now: on a full disk it then fails while the old output is intact.
  // A folder whose name is still taken by an obsolete file is created during the swap.
  make_subfolders();
  sync_staged();
  hold_files(all);
  const std::string manifest = path_of(manifest_name);
  // An unchanged manifest can stay in place, because every swap then only restores a file to what the manifest lists.
  const bool manifest_goes =
      std::any_of(all.begin(), all.end(), [](const FileChange& change) { return change.name == manifest_name; });
  if (manifest_goes && disk().stat_link(manifest).kind != FileKind::folder) remove_held(manifest_name);
  swapping_ = true;
  if (manifest_goes) disk().sync_folder(folder());
  swap_files(all);
  if (staged_.contains(manifest_name)) {
    swap_in(manifest_name);
    disk().sync_folder(folder());
  }
  staged_.clear();
  remove_journal(disk(), folder());
  return all;
}

}  // namespace spritebake

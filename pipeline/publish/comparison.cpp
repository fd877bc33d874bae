#include "publish/comparison.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "platform/files.hpp"

namespace spritebake {

using Cause = FileChange::Cause;

Sidecars read_sidecars(Disk& disk, const std::string& folder, const std::set<std::string>& names) {
  Sidecars present;
  for (const std::string& name : names) {
    const std::string path = join_path(folder, name);
    if (disk.stat_link(path).kind == FileKind::file && !passes_through_link(disk, folder, name))
      present[name] = read_file(disk, path, limits::written_file_bytes).bytes;
  }
  return present;
}

Comparison::Comparison(Disk& disk, std::string folder, const Claimant& claimant, std::span<const Observation> earlier)
    : disk_(disk),
      folder_(std::move(folder)),
      earlier_(earlier),
      owner_(claimant.owner),
      ownership_(read_ownership(disk_, folder_, claimant)) {}

std::optional<std::string> Comparison::first_to_stay(const std::string& subfolder) const {
  std::vector<FolderEntry> entries = disk_.list(path_of(subfolder));
  std::ranges::sort(entries, {}, &FolderEntry::name);
  for (const FolderEntry& entry : entries) {
    const std::string name = join_path(subfolder, entry.name);
    if (entry.kind != FileKind::folder && !is_obsolete(name)) return name;
    if (entry.kind != FileKind::folder) continue;
    if (std::optional<std::string> deeper = first_to_stay(name)) return deeper;
  }
  return std::nullopt;
}

std::optional<Error> Comparison::find_obstacle(const std::string& name) const {
  for (std::string above = parent_of(name); above != "."; above = parent_of(above)) {
    const FileKind kind = disk_.stat_link(path_of(above)).kind;
    if (kind == FileKind::link) {
      return Error({path_of(name)}, "a folder on the way to this file is a link, and a bake writes through none",
                   "remove the link");
    }
    if (kind != FileKind::absent && kind != FileKind::folder && !is_obsolete(above)) {
      return foreign_file(path_of(above), ownership_.other);
    }
  }
  const FileKind kind = disk_.stat_link(path_of(name)).kind;
  if (kind == FileKind::folder) {
    const std::optional<std::string> inside = first_to_stay(name);
    return inside ? std::optional(foreign_file(path_of(*inside), ownership_.other)) : std::nullopt;
  }
  if (kind == FileKind::absent || ownership_.claimed.contains(name) || respelled_.contains(name)) return std::nullopt;
  return foreign_file(path_of(name), ownership_.other);
}

Sidecars Comparison::sidecars(const std::set<std::string>& wanted) {
  if (wanted.empty()) return {};
  std::set<std::string> names = wanted;
  std::ranges::copy_if(ownership_.written, std::inserter(names, names.end()), is_sidecar_name);
  Sidecars present = read_sidecars(disk_, folder_, names);
  // The engine may have created a sidecar.
  // We can still claim it, because its new text is derived from its current text and so nothing is lost.
  for (const auto& [name, text] : present) ownership_.claimed.insert(name);
  return present;
}

void Comparison::expect(std::set<std::string> names) {
  wanted_ = std::move(names);
  std::map<std::string, std::string> obsolete_by_folded_name;
  for (const std::string& name : ownership_.written) {
    if (is_obsolete(name)) obsolete_by_folded_name[fold_case(name)] = name;
  }
  for (const std::string& name : wanted_) {
    const auto twin = obsolete_by_folded_name.find(fold_case(name));
    if (twin != obsolete_by_folded_name.end() &&
        disk_.stat_link(path_of(name)).is_same_file(disk_.stat_link(path_of(twin->second)))) {
      respelled_.insert(name);
    }
    if (std::optional<Error> obstacle = find_obstacle(name)) obstacles_.emplace(name, std::move(*obstacle));
  }
}

bool Comparison::holds(const std::string& name, const FileFacts& facts) {
  const Observation* before = find_observation(earlier_, name);
  Observation seen = before != nullptr && before->digest == facts.digest
                         ? *before
                         : Observation{.source = {name}, .stat = {.size = facts.bytes}, .digest = facts.digest};
  const auto hashed = ownership_.hashed.find(name);
  const bool may_be_same = hashed == ownership_.hashed.end() || hashed->second == facts;
  const bool same = may_be_same && !respelled_.contains(name) && file_is_unchanged(disk_, path_of(name), seen);
  if (!same) seen.settled = false;  // so the next bake hashes the file that replaces it
  const std::scoped_lock lock(mutex_);
  seen_[name] = std::move(seen);
  return same;
}

void Comparison::put(const std::string& name, std::string_view /*bytes*/, const FileFacts& facts) {
  const FileKind kind = disk_.stat_link(path_of(name)).kind;
  const Observation* before = find_observation(earlier_, name);
  const bool same_as_before = before != nullptr && before->digest == facts.digest;
  const std::scoped_lock lock(mutex_);
  if (kind == FileKind::absent || kind == FileKind::folder || respelled_.contains(name)) {
    differing_[name] = ownership_.claimed.contains(name) ? Cause::missing : Cause::added;
  } else {
    differing_[name] = same_as_before ? Cause::altered : Cause::outdated;
  }
}

std::vector<FileChange> Comparison::changes() const {
  for (const auto& [name, obstacle] : obstacles_) {
    if (differing_.contains(name)) throw Error(obstacle);
  }
  std::map<std::string, Cause> all = differing_;
  for (const std::string& name : ownership_.written) {
    if (wanted_.contains(name) || passes_through_link(disk_, folder_, name)) continue;
    const FileKind kind = disk_.stat_link(path_of(name)).kind;
    if (kind != FileKind::absent && kind != FileKind::folder) all[name] = Cause::unwanted;
  }
  std::vector<FileChange> changes;
  changes.reserve(all.size());
  for (const auto& [name, cause] : all) changes.push_back({name, cause});
  return changes;
}

std::vector<Observation> Comparison::observations() const {
  std::vector<Observation> all;
  all.reserve(seen_.size());
  for (const auto& [name, seen] : seen_) all.push_back(seen);
  return all;
}

}  // namespace spritebake

#include "engine/comparison.hpp"

namespace spritebake {

using Cause = FileChange::Cause;

Comparison::Comparison(Disk& disk, std::string folder, std::span<const Observation> earlier)
    : disk_(disk), folder_(std::move(folder)), earlier_(earlier), ownership_(read_ownership(disk_, folder_)) {}

bool Comparison::holds(const std::string& name, const FileFacts& facts) {
  const Observation* before = find_observation(earlier_, name);
  Observation seen = before != nullptr && before->digest == facts.digest
                         ? *before
                         : Observation{.source = {name}, .stat = {.size = facts.bytes}, .digest = facts.digest};
  const bool same = file_is_unchanged(disk_, path_of(name), seen);
  if (!same) seen.settled = false;  // so the next bake hashes the file that replaces it
  const std::scoped_lock lock(mutex_);
  seen_[name] = std::move(seen);
  return same;
}

void Comparison::put(const std::string& name, std::string_view /*bytes*/, const FileFacts& facts) {
  const std::string path = path_of(name);
  const FileKind kind = disk_.stat_link(path).kind;
  const Observation* before = find_observation(earlier_, name);
  const bool is_ours = ownership_.claimed.contains(name) || before != nullptr;
  if (passes_through_link(disk_, folder_, name)) {
    throw Error({path}, "a folder on the way to this file is a link, and a bake writes through none",
                "remove the link");
  }
  if (kind == FileKind::folder || (kind != FileKind::absent && !is_ours && !ownership_.is_unknown)) {
    throw Error({path}, "a file that no bake wrote is in the way of this output", "move it away or delete it");
  }
  const bool same_as_before = before != nullptr && before->digest == facts.digest;
  const std::scoped_lock lock(mutex_);
  if (kind == FileKind::absent) {
    differing_[name] = is_ours ? Cause::missing : Cause::added;
  } else {
    differing_[name] = same_as_before ? Cause::altered : Cause::outdated;
  }
}

std::vector<FileChange> Comparison::changes() const {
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

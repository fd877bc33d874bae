#include "project/tracked_reader.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "platform/files.hpp"

namespace spritebake {
namespace {

using Type = Observation::Type;

template <class Work>
auto naming(const SourcePath& source, Work work) {
  try {
    return work();
  } catch (const Error& error) {
    throw error.at({source.path});
  }
}

// 1. We hash a file. 2. It is saved again within the same tick of the file system's clock. 3. Its stat data still
// matches. So stat data is proof only for a file that was older than the coarsest tick, FAT's, when we hashed it.
constexpr int64_t settle_time_ns = 2'000'000'000;

std::pair<std::string_view, Observation::Type> order_of(const Observation& seen) {
  return {seen.source.path, seen.type};
}

Digest digest_of(const std::vector<FolderEntry>& entries) {
  ByteWriter out;
  for (const FolderEntry& entry : entries) out.put(entry.name, entry.kind);
  return hash_bytes(out.bytes());
}

/// A project may have thousands of atlases, and each asks, so only the folders that are links are resolved one by one.
std::map<std::string, std::string> atlases_by_real_folder(const Project& project, const std::string& own) {
  std::set<std::string> links;
  Diagnostics().attempt([&] {
    for (const FolderEntry& entry : project.disk.list(project.out)) {
      if (entry.kind == FileKind::link) links.insert(entry.name);
    }
  });
  const std::string out = project.disk.real_path(project.out);
  std::map<std::string, std::string> atlases = {{project.disk.real_path(project.out_of(own)), own}};
  for (const std::string& name : project.rule_names_if_any())
    atlases.emplace(links.contains(name) ? project.disk.real_path(project.out_of(name)) : join_path(out, name), name);
  return atlases;
}

}  // namespace

std::string observe_file(Disk& disk, const std::string& path, uint64_t limit, Observation& seen) {
  const int64_t before_reading = disk.now_ns();
  FileContent content = read_file(disk, path, limit);
  seen.stat = content.stat;
  seen.settled = std::max(seen.stat.modified_ns, seen.stat.changed_ns) < before_reading - settle_time_ns;
  seen.digest = hash_bytes(content.bytes);
  return std::move(content.bytes);
}

bool file_is_unchanged(Disk& disk, const std::string& path, Observation& seen) {
  const FileStat stat = disk.stat(path);
  if (stat.kind != FileKind::file || stat.size != seen.stat.size) return false;
  if (seen.settled && stat == seen.stat) return true;
  Observation now = seen;
  observe_file(disk, path, stat.size, now);
  if (now.digest != seen.digest) return false;
  seen = std::move(now);
  return true;
}

const Observation* find_observation(std::span<const Observation> observations, std::string_view path,
                                    Observation::Type type) {
  const std::pair wanted(path, type);
  const auto found = std::partition_point(observations.begin(), observations.end(),
                                          [&](const Observation& seen) { return order_of(seen) < wanted; });
  return found != observations.end() && order_of(*found) == wanted ? &*found : nullptr;
}

TrackedReader::TrackedReader(const Project& project, ReaderOptions options)
    : project_(project), options_(std::move(options)) {
  for (const std::string& folder : {project.out, project.cache}) excluded_.push_back(project.disk.stat(folder));
  if (project.has_atlas_folders) {
    // The project's own out/ too, so that baking it elsewhere does not turn an earlier bake's pages into sources.
    excluded_.push_back(project.disk.stat(join_path(project.root, default_out_folder)));
  } else {
    options_.atlas.clear();
  }

  if (!options_.atlas.empty()) excluded_.push_back(project.disk.stat(project.out_of(options_.atlas)));
}

void TrackedReader::rely_on(std::span<const Observation> checked, std::span<const size_t> changed) {
  checked_ = checked;
  reliance_.assign(checked.size(), Reliance::offered);
  for (const size_t index : changed) forget(index);
  checked_files_ = FirstIndices(checked.size());
  for (size_t i = 0; i < checked.size(); ++i) {
    if (checked[i].type == Type::file) checked_files_.add(hash_bytes(checked[i].source.path), i);
  }
}

void TrackedReader::resume_from(std::span<const Observation> checked) {
  rely_on(checked, {});
  reliance_.assign(checked.size(), Reliance::noted);
  seen_ = {};
  sorted_.clear();
}

std::optional<size_t> TrackedReader::find_checked(const Digest& path) const {
  const std::optional<size_t> index = checked_files_.find(path);
  return index && reliance_[*index] != Reliance::none ? index : std::nullopt;
}

void TrackedReader::enter(const SourcePath& path) {
  if (options_.atlas.empty()) return;
  std::unique_lock lock(mutex_);
  if (outputs_.empty()) outputs_ = atlases_by_real_folder(project_, options_.atlas);
  std::string real = project_.disk.real_path(on_disk(path));
  while (!outputs_.contains(real) && real != parent_of(real)) real = parent_of(real);
  if (!outputs_.contains(real)) return;
  const std::string atlas = outputs_.at(real);
  if (atlas == options_.atlas) {
    throw Error({path.path}, "this is where the atlas itself is baked, and a bake never reads its own output",
                "move the art, or name another folder with --out");
  }
  atlases_read_.insert(atlas);
  lock.unlock();
  if (options_.before_output_of) naming(path, [&] { options_.before_output_of(atlas); });
}

std::vector<std::string> TrackedReader::atlases_read() const {
  const std::scoped_lock lock(mutex_);
  return {atlases_read_.begin(), atlases_read_.end()};
}

bool TrackedReader::is_excluded(const FileStat& folder) const {
  return std::any_of(excluded_.begin(), excluded_.end(), [&](const FileStat& own) { return own.is_same_file(folder); });
}

void TrackedReader::note(Observation seen) {
  const Digest path = hash_bytes(seen.source.path);
  const std::scoped_lock lock(mutex_);
  if (const std::optional<size_t> index = seen.type == Type::file ? find_checked(path) : std::nullopt) {
    const Observation& checked = checked_[*index];
    if (reliance_[*index] == Reliance::noted) {
      if (checked.digest != seen.digest) throw SourceChanged(seen.source.path);
      if (checked.source.label <= seen.source.label) return;
    }
    forget(*index);
  }
  const auto [place, is_new] = seen_[static_cast<size_t>(seen.type)].try_emplace(seen.source.path);
  Observation& first = place->second;
  if (is_new) {
    first = std::move(seen);
    sorted_.clear();
    return;
  }
  if (first.digest != seen.digest || first.stat.kind != seen.stat.kind) throw SourceChanged(seen.source.path);
  // Two rule keys can name one file, and which thread came first must not show.
  if (seen.source.label < first.source.label) first.source.label = seen.source.label;
}

FileStat TrackedReader::probe(const SourcePath& path) {
  const FileStat stat = naming(path, [&] { return project_.disk.stat(on_disk(path)); });
  note({Type::probe, path, stat});
  return stat;
}

std::vector<FolderEntry> TrackedReader::entries_of(const SourcePath& folder, std::vector<std::string>& links) const {
  const std::string path = on_disk(folder);
  std::vector<FolderEntry> entries = naming(folder, [&] { return project_.disk.list(path); });
  if (is_excluded(project_.disk.stat(path))) {
    throw Error({folder.path}, "this is the output or the cache folder, which is never read as a source");
  }
  std::erase_if(entries, [](const FolderEntry& entry) { return entry.name.starts_with('.'); });
  std::sort(entries.begin(), entries.end(), [](const FolderEntry& a, const FolderEntry& b) { return a.name < b.name; });
  std::vector<FolderEntry> kept;
  kept.reserve(entries.size());
  for (FolderEntry& entry : entries) {
    if (entry.kind == FileKind::link || entry.kind == FileKind::folder) {
      const FileStat target =
          naming(folder / entry.name, [&] { return project_.disk.stat(join_path(path, entry.name)); });
      if (is_excluded(target)) continue;
      if (entry.kind == FileKind::link) links.push_back(entry.name);
      entry.kind = target.kind;
    }
    kept.push_back(std::move(entry));
  }
  return kept;
}

std::vector<FolderEntry> TrackedReader::list(const SourcePath& folder) {
  std::vector<std::string> links;
  std::vector<FolderEntry> entries = entries_of(folder, links);
  note({.type = Type::listing, .source = folder, .digest = digest_of(entries)});
  for (const std::string& link : links) enter(folder / link);
  return entries;
}

TrackedReader::Content TrackedReader::read(const SourcePath& file, uint64_t limit) {
  Observation seen{Type::file, file};
  Content content;
  try {
    content.bytes = observe_file(project_.disk, on_disk(file), limit, seen);
  } catch (const Error& error) {
    const std::scoped_lock lock(mutex_);
    if (const std::optional<size_t> index = find_checked(hash_bytes(file.path))) {
      if (reliance_[*index] == Reliance::noted) throw SourceChanged(file.path);
      forget(*index);
    }
    sorted_.clear();
    // A kind may go on without it. This record never holds, so the next bake tries the file again.
    const auto place =
        seen_[static_cast<size_t>(Type::file)].try_emplace(file.path, Observation{Type::file, file}).first;
    if (place->second.stat.exists()) throw SourceChanged(file.path);
    throw error.at({file.path});
  }
  content.digest = seen.value = seen.digest;
  note(std::move(seen));
  return content;
}

std::optional<Digest> TrackedReader::known_digest(const SourcePath& file) {
  const std::optional<size_t> index = checked_files_.find(hash_bytes(file.path));
  if (!index) return std::nullopt;
  const Observation& checked = checked_[*index];
  if (checked.source.label != file.label || checked.value != checked.digest) return std::nullopt;
  const std::scoped_lock lock(mutex_);
  if (reliance_[*index] == Reliance::none) return std::nullopt;
  if (std::exchange(reliance_[*index], Reliance::noted) != Reliance::noted) sorted_.clear();
  return checked.digest;
}

void TrackedReader::set_value(const SourcePath& file, const Digest& value) {
  const std::scoped_lock lock(mutex_);
  auto& files = seen_[static_cast<size_t>(Type::file)];
  // It is not there if it was also read as an image.
  if (const auto found = files.find(file.path); found != files.end()) found->second.value = value;
}

Digest TrackedReader::value_of(const std::string& path) const {
  const std::scoped_lock lock(mutex_);
  return seen_[static_cast<size_t>(Type::file)].at(path).value;
}

bool TrackedReader::still_holds(Observation& seen) const {
  std::vector<std::string> links;
  switch (seen.type) {
    case Type::file: return file_is_unchanged(project_.disk, on_disk(seen.source), seen);
    case Type::listing: return digest_of(entries_of(seen.source, links)) == seen.digest;
    case Type::probe: break;
  }
  return project_.disk.stat(on_disk(seen.source)).kind == seen.stat.kind;
}

std::vector<const Observation*> TrackedReader::noted() const {
  const std::scoped_lock lock(mutex_);
  if (!sorted_.empty()) return sorted_;
  for (size_t i = 0; i < checked_.size(); ++i) {
    if (reliance_[i] == Reliance::noted) sorted_.push_back(&checked_[i]);
  }
  const auto relied_on = std::ssize(sorted_);
  for (const auto& of_type : seen_) {
    for (const auto& [path, seen] : of_type) sorted_.push_back(&seen);
  }
  const auto before = [](const Observation* a, const Observation* b) { return order_of(*a) < order_of(*b); };
  std::sort(sorted_.begin() + relied_on, sorted_.end(), before);
  std::inplace_merge(sorted_.begin(), sorted_.begin() + relied_on, sorted_.end(), before);
  return sorted_;
}

std::vector<Observation> TrackedReader::observations() const {
  const std::vector<const Observation*> sorted = noted();
  std::vector<Observation> all(sorted.size());
  parallel_for(all.size(), [&](size_t i) { all[i] = *sorted[i]; });
  return all;
}

}  // namespace spritebake

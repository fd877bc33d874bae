#include "project/tracked_reader.hpp"

#include <algorithm>
#include <tuple>

#include "platform/files.hpp"
#include "platform/system.hpp"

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
// matches. So stat data is trusted only if the file was older than the coarsest tick (FAT's) when we hashed it.
constexpr int64_t settle_time_ns = 2'000'000'000;

bool has_settled(const FileStat& stat, int64_t before_reading) {
  return std::max(stat.modified_ns, stat.changed_ns) < before_reading - settle_time_ns;
}

/// Hashes a file without holding it in memory. It stops early if the file has grown past `size`.
Digest hash_file(File& file, uint64_t size) {
  std::string& buffer = per_thread([] { return std::string(size_t{128} << 10, '\0'); });
  uint64_t offset = 0;
  size_t count = buffer.size();
  return hash_pieces([&] {
    count = count == buffer.size() && offset <= size ? file.read(offset, buffer) : 0;
    offset += count;
    return std::string_view(buffer).substr(0, count);
  });
}

std::pair<std::string_view, Observation::Type> order_of(const Observation& seen) {
  return {seen.source.path, seen.type};
}

bool comes_before(const Observation& a, const Observation& b) {
  const int order = a.source.path.compare(b.source.path);
  return order != 0 ? order < 0 : std::tie(a.type, a.source.label) < std::tie(b.type, b.source.label);
}

void check_agreement(const Observation& a, const Observation& b) {
  if (a.type != b.type || a.source.path != b.source.path) return;
  if (a.digest != b.digest || a.stat.kind != b.stat.kind) throw SourceChanged(a.source.path);
}

/// Returns the first line that `program --version` prints, or an empty string if the program is missing or fails.
std::string version_of(const std::string& program) {
  const ProgramResult result = run_other_program(program, {{"--version"}});
  const std::string line = result.output.substr(0, result.output.find_first_of("\r\n"));
  return result.end == ProgramResult::End::succeeded && is_utf8(line) ? line : "";
}

/// Returns the digest of a listing.
/// It includes which entries are links, because a link may lead into an atlas's output.
Digest digest_of(const Listing& listing) {
  const auto& [entries, links] = listing;
  ByteWriter out;
  out.put(links.size());
  for (const std::string& link : links) out.put(link);
  for (const FolderEntry& entry : entries) out.put(entry.name, entry.kind);
  return hash_bytes(out.bytes());
}

/// Maps the real path of each atlas's output folder to the atlas's name. A project may have thousands of atlases, and
/// each of them calls this. So only the folders that are links are resolved individually.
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

/// Reads a file, and notes what a later bake needs to tell whether it changed. Returns its bytes.
std::string observe_file(Disk& disk, const std::string& path, uint64_t limit, Observation& seen) {
  const int64_t before_reading = disk.now_ns();
  FileContent content = read_file(disk, path, limit);
  seen.stat = content.stat;
  seen.settled = has_settled(seen.stat, before_reading);
  seen.digest = hash_bytes(content.bytes);
  return std::move(content.bytes);
}

}  // namespace

bool file_is_unchanged(Disk& disk, const std::string& path, Observation& seen) {
  const FileStat stat = disk.stat(path);
  if (stat.kind != FileKind::file || stat.size != seen.stat.size) return false;
  if (seen.settled && stat == seen.stat) return true;
  const int64_t before_reading = disk.now_ns();
  const std::unique_ptr<File> file = disk.open(path, OpenMode::read);
  const FileStat opened = file->stat();
  if (opened.kind != FileKind::file || hash_file(*file, stat.size) != seen.digest) return false;
  seen.stat = opened;
  seen.settled = has_settled(opened, before_reading);
  return true;
}

const Observation* find_observation(std::span<const Observation> observations, std::string_view path,
                                    Observation::Type type) {
  const std::pair wanted(path, type);
  const auto found = std::partition_point(observations.begin(), observations.end(),
                                          [&](const Observation& seen) { return order_of(seen) < wanted; });
  return found != observations.end() && order_of(*found) == wanted ? &*found : nullptr;
}

TrackedReader::TrackedReader(const AtlasSite& site, BeforeOutput before_output)
    : site_(site), before_output_(std::move(before_output)), excluded_{site.disk.stat(site.folder)} {
  if (site.project == nullptr) return;
  // The project's usual output folders are excluded too.
  // Otherwise a bake into another folder would read an earlier bake's pages as sources.
  for (const std::string& folder : {site.project->out, site.project->cache, join_path(site.root, default_out_folder),
                                    join_path(site.root, site.project->own_out)})
    excluded_.push_back(site.disk.stat(folder));
}

void TrackedReader::start_from(std::vector<Observation> earlier, InputChanges changes) {
  known_ = std::move(earlier);
  has_changed_.assign(known_.size(), 0);
  for (const size_t index : changes.changed) has_changed_[index] = 1;
  checked_listings_ = std::move(changes.listings);
}

bool TrackedReader::all_hold(const InputList& inputs) const {
  return std::ranges::none_of(inputs, [&](uint32_t number) { return has_changed_[number] != 0; });
}

const std::map<std::string, std::string>& TrackedReader::outputs() {
  if (outputs_.empty() && site_.project != nullptr && !site_.name.empty())
    outputs_ = atlases_by_real_folder(*site_.project, site_.name);
  return outputs_;
}

Digest TrackedReader::surroundings() {
  const std::scoped_lock lock(mutex_);
  ByteWriter all;
  for (const auto& [folder, atlas] : outputs()) all.put(folder, atlas);
  return hash_bytes(all.bytes());
}

std::string TrackedReader::atlas_around(const SourcePath& path) {
  if (outputs().empty()) return {};
  std::string real = site_.disk.real_path(on_disk(path));
  while (!outputs_.contains(real) && real != parent_of(real)) real = parent_of(real);
  return outputs_.contains(real) ? outputs_.at(real) : std::string();
}

bool TrackedReader::may_have_moved_into_output() {
  // Resolving more paths than this takes longer than the survey that it might avoid.
  constexpr size_t most_followed = 256;
  const std::scoped_lock lock(mutex_);
  for (size_t i = 0, followed = 0; i < known_.size(); ++i) {
    if (has_changed_[i] != 0 && (++followed > most_followed || !atlas_around(known_[i].source).empty())) return true;
  }
  return false;
}

void TrackedReader::enter(const SourcePath& path) {
  std::unique_lock lock(mutex_);
  const std::string atlas = atlas_around(path);
  if (atlas.empty()) return;
  if (atlas == site_.name) {
    throw Error({path.path}, "this is where the atlas itself is baked, and a bake never reads its own output",
                "move the art, or name another folder with --out");
  }
  atlases_read_.insert(atlas);
  checked_listings_.clear();  // Baking that atlas may change the folders that were listed.
  lock.unlock();
  if (before_output_) naming(path, [&] { before_output_(atlas); });
}

std::vector<std::string> TrackedReader::atlases_read() const {
  const std::scoped_lock lock(mutex_);
  return {atlases_read_.begin(), atlases_read_.end()};
}

bool TrackedReader::is_excluded(const FileStat& folder) const {
  return std::any_of(excluded_.begin(), excluded_.end(), [&](const FileStat& own) { return own.is_same_file(folder); });
}

uint32_t TrackedReader::note(Observation seen, InputList& asked) {
  const std::scoped_lock lock(mutex_);
  fresh_.push_back(std::move(seen));
  return asked.emplace_back(static_cast<uint32_t>(known_.size() + fresh_.size() - 1));
}

const Observation& TrackedReader::at(uint32_t number) const {
  if (number < known_.size()) return known_[number];
  const std::scoped_lock lock(mutex_);
  return fresh_[number - known_.size()];
}

FileStat TrackedReader::probe(const SourcePath& path, InputList& asked) {
  const FileStat stat = naming(path, [&] { return site_.disk.stat(on_disk(path)); });
  note({Type::probe, path, stat}, asked);
  return stat;
}

Program TrackedReader::program(const std::string& name, InputList& asked) {
  std::unique_lock lock(mutex_);
  if (!versions_.contains(name)) versions_[name] = version_of(name);
  const std::string version = versions_[name];
  lock.unlock();
  note({.type = Type::program, .source = {name, version}, .digest = hash_bytes(version)}, asked);
  return {version, [name](const ProgramCall& call) { return run_other_program(name, call); }};
}

uint64_t TrackedReader::size_of(const SourcePath& file) const {
  uint64_t size = 0;
  Diagnostics().attempt([&] { size = site_.disk.stat(on_disk(file)).size; });
  return size;
}

Listing TrackedReader::read_listing(const SourcePath& folder) const {
  const std::string path = on_disk(folder);
  std::vector<FolderEntry> entries = naming(folder, [&] { return site_.disk.list(path); });
  if (is_excluded(site_.disk.stat(path))) {
    throw Error({folder.path}, "this is the output or the cache folder, which is never read as a source");
  }
  std::erase_if(entries, [](const FolderEntry& entry) { return entry.name.starts_with('.'); });
  std::sort(entries.begin(), entries.end(), [](const FolderEntry& a, const FolderEntry& b) { return a.name < b.name; });
  Listing kept;
  kept.entries.reserve(entries.size());
  for (FolderEntry& entry : entries) {
    if (entry.kind == FileKind::link || entry.kind == FileKind::folder) {
      const FileStat target = naming(folder / entry.name, [&] { return site_.disk.stat(join_path(path, entry.name)); });
      if (is_excluded(target)) continue;
      if (entry.kind == FileKind::link) kept.links.push_back(entry.name);
      entry.kind = target.kind;
    }
    kept.entries.push_back(std::move(entry));
  }
  return kept;
}

Listing TrackedReader::take_listing(const SourcePath& folder) {
  if (const std::optional<uint32_t> number = find_known({Type::listing, folder})) {
    const std::scoped_lock lock(mutex_);
    if (auto checked = checked_listings_.extract(*number)) return std::move(checked.mapped());
  }
  return read_listing(folder);
}

std::vector<FolderEntry> TrackedReader::list(const SourcePath& folder, InputList& asked) {
  Listing listing = take_listing(folder);
  note({.type = Type::listing, .source = folder, .digest = digest_of(listing)}, asked);
  for (const std::string& link : listing.links) enter(folder / link);
  return std::move(listing.entries);
}

TrackedReader::Content TrackedReader::read(const SourcePath& file, uint64_t limit, InputList& asked) {
  Observation seen{Type::file, file};
  Content content;
  try {
    content.bytes = observe_file(site_.disk, on_disk(file), limit, seen);
  } catch (const Error& error) {
    // A kind may continue without the file.
    // This observation never counts as unchanged, so the next bake tries the file again.
    note({Type::file, file}, asked);
    throw error.at({file.path});
  }
  content.digest = seen.value = seen.digest;
  content.number = note(std::move(seen), asked);
  return content;
}

std::string TrackedReader::read_again(const SourcePath& file, uint64_t limit, const Digest& digest) const {
  Observation seen;
  std::string bytes;
  const bool is_read = Diagnostics().attempt([&] { bytes = observe_file(site_.disk, on_disk(file), limit, seen); });
  if (!is_read || seen.digest != digest) throw SourceChanged(file.path);
  return bytes;
}

std::optional<uint32_t> TrackedReader::find_known(const Observation& seen) const {
  const auto found = std::ranges::lower_bound(known_, seen, comes_before);
  if (found == known_.end() || comes_before(seen, *found)) return std::nullopt;
  return static_cast<uint32_t>(found - known_.begin());
}

std::optional<Digest> TrackedReader::known_digest(const SourcePath& file, InputList& asked) {
  const std::optional<uint32_t> number = known_.empty() ? std::nullopt : find_known({Type::file, file});
  if (!number || has_changed_[*number] != 0) return std::nullopt;
  const std::scoped_lock lock(mutex_);
  asked.push_back(*number);
  return known_[*number].digest;
}

void TrackedReader::note_given(const SourcePath& name, const Digest& value, InputList& asked) {
  note({.source = name, .value = value}, asked);
}

void TrackedReader::set_value(uint32_t number, const Digest& value) {
  const std::scoped_lock lock(mutex_);
  fresh_[number - known_.size()].value = value;
}

bool TrackedReader::still_holds(Observation& seen, std::optional<Listing>& listing) const {
  switch (seen.type) {
    case Type::file: {
      // A large file that was saved again has probably changed. The bake reads it, so hashing it here would read it
      // twice. If its bytes are the same after all, the bake finds its digest in the cache and decodes nothing.
      constexpr uint64_t large_file_bytes = 8 << 20;
      const std::string path = on_disk(seen.source);
      if (seen.stat.size >= large_file_bytes && site_.disk.stat(path) != seen.stat) return false;
      return file_is_unchanged(site_.disk, path, seen);
    }
    case Type::listing: return digest_of(listing.emplace(read_listing(seen.source))) == seen.digest;
    case Type::program: return version_of(seen.source.path) == seen.source.label;
    case Type::probe: break;
  }
  return site_.disk.stat(on_disk(seen.source)).kind == seen.stat.kind;
}

void TrackedReader::prove_by_stat(std::span<const Observation> all, std::span<uint8_t> proven) const {
  std::vector<size_t> indices;
  std::vector<const char*> names;
  std::string_view folder;
  const auto ask = [&] {
    // Opening the folder costs time, which pays off only if it holds several of the files.
    constexpr size_t least_names = 4;
    if (names.size() >= least_names) {
      const std::vector<FileStat> stats = site_.disk.stat_entries(join_path(site_.root, folder), names);
      for (size_t n = 0; n < stats.size(); ++n) proven[indices[n]] = stats[n] == all[indices[n]].stat ? 1 : 0;
    }
    indices.clear();
    names.clear();
  };
  for (size_t i = 0; i < all.size(); ++i) {
    const std::string& path = all[i].source.path;
    const size_t name = path.rfind('/') + 1;
    if (all[i].type != Type::file || !all[i].settled || name == 0) continue;
    if (const std::string_view own(path.data(), name); own != folder) {
      ask();
      folder = own;
    }
    indices.push_back(i);
    names.push_back(&path[name]);
  }
  ask();
}

bool TrackedReader::settle(std::span<InputList* const> lists) {
  const size_t known_count = known_.size();
  const auto observation = [&](uint32_t number) -> Observation& {
    return number < known_count ? known_[number] : fresh_[number - known_count];
  };
  std::vector<uint8_t> is_used(known_count);
  std::vector<uint32_t> fresh;
  for (const InputList* list : lists) {
    for (const uint32_t number : *list) {
      if (number < known_count) is_used[number] = 1;
      if (number >= known_count) fresh.push_back(number);
    }
  }
  // A new observation replaces the earlier observation of the same path in place, so that a repaint
  // changes no input's number.
  std::vector<uint32_t> stand_ins(fresh_.size());
  std::vector<uint32_t> added;
  std::ranges::stable_sort(fresh, comes_before, observation);
  for (const uint32_t number : fresh) {
    Observation& seen = observation(number);
    std::optional<uint32_t> twin = find_known(seen);
    if (!twin && !added.empty() && !comes_before(observation(added.back()), seen)) twin = added.back();
    stand_ins[number - known_count] = twin ? *twin : added.emplace_back(number);
    if (!twin) continue;
    if (*twin >= known_count || std::exchange(is_used[*twin], 1) != 0) check_agreement(observation(*twin), seen);
    if (*twin < known_count) known_[*twin] = std::move(seen);
  }

  const bool has_same_paths = added.empty() && std::ranges::count(is_used, 0) == 0;
  std::vector<uint32_t> renumbered(has_same_paths ? 0 : known_count + fresh_.size());
  if (!has_same_paths) {
    std::vector<uint32_t> order;
    for (uint32_t number = 0; number < known_count; ++number) {
      if (is_used[number] != 0) order.push_back(number);
    }
    const auto first_added = order.insert(order.end(), added.begin(), added.end());
    std::ranges::inplace_merge(order, first_added, comes_before, observation);
    std::vector<Observation> merged;
    merged.reserve(order.size());
    for (const uint32_t number : order) {
      renumbered[number] = static_cast<uint32_t>(merged.size());
      merged.push_back(std::move(observation(number)));
    }
    known_ = std::move(merged);
  }
  for (InputList* list : lists) {
    for (uint32_t& number : *list) {
      if (number >= known_count) number = stand_ins[number - known_count];
      if (!has_same_paths) number = renumbered[number];
    }
  }
  fresh_.clear();
  checked_listings_.clear();
  has_changed_.assign(known_.size(), 0);
  // Two keys of a rule can name one file, which then has two labels.
  for (size_t i = 1; i < known_.size(); ++i) check_agreement(known_[i - 1], known_[i]);
  return has_same_paths;
}

std::vector<Observation> TrackedReader::seen_so_far() const {
  std::vector<Observation> all(fresh_.begin(), fresh_.end());
  for (size_t i = 0; i < known_.size(); ++i) {
    if (has_changed_[i] == 0) all.push_back(known_[i]);
  }
  std::ranges::stable_sort(all, comes_before);
  return all;
}

}  // namespace spritebake

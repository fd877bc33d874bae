#include "publish/ownership.hpp"

#include <algorithm>
#include <array>

#include <atomic>
#include "base/json_writer.hpp"
#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "cache/cache.hpp"
#include "platform/files.hpp"
#include "publish/provenance.hpp"

namespace spritebake {
namespace {

constexpr int file_list_format = 1;
/// The key of each Owner::Type.
constexpr std::array<const char*, 3> owner_keys = {"rule", "pack", "preview"};

/// The checksum distinguishes another owner's name from a damaged copy of our own name.
std::string owner_checksum(const std::string& name) { return to_hex(hash_bytes(name)).substr(0, 8); }

std::optional<Owner> read_owner(const Json& root) {
  std::optional<Owner> owner;
  Diagnostics().attempt([&] {
    const Json& given = root.at("written_for");
    for (size_t type = 0; type < owner_keys.size(); ++type) {
      const Json* name = given.find(owner_keys[type]);
      if (name == nullptr || given.at("check").string() != owner_checksum(name->string())) continue;
      owner = Owner{static_cast<Owner::Type>(type), name->string()};
    }
  });
  return owner;
}

/// The two versions in a file with merge-conflict markers, or else the text as it is.
std::vector<std::string> versions_in(std::string text) {
  if (!text.starts_with("<<<<<<<") && text.find("\n<<<<<<<") == std::string::npos) {
    std::vector<std::string> one;
    one.push_back(std::move(text));
    return one;
  }
  std::vector<std::string> versions(2);
  std::array<bool, 2> takes = {true, true};
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with("<<<<<<<")) {
      takes = {true, false};
    } else if (line.starts_with("|||||||")) {
      takes = {false, false};
    } else if (line.starts_with("=======")) {
      takes = {false, true};
    } else if (line.starts_with(">>>>>>>")) {
      takes = {true, true};
    } else {
      for (size_t side = 0; side < 2; ++side) {
        if (takes[side]) versions[side].append(line).append("\n");
      }
    }
  }
  return versions;
}

/// Parses each version of the file, and keeps those that are objects with "format" and "files". The check is needed
/// because other programs also write a manifest.json. A read failure is thrown, since it says nothing about the file's
/// contents.
std::vector<std::unique_ptr<JsonFile>> parse_record(Disk& disk, const std::string& path) {
  std::vector<std::unique_ptr<JsonFile>> parsed;
  if (disk.stat(path).kind != FileKind::file) return parsed;
  for (std::string& text : versions_in(read_file(disk, path, limits::written_file_bytes).bytes)) {
    Diagnostics().attempt([&] {
      auto json =
          std::make_unique<JsonFile>(path, std::move(text), Words{"files", "format", "sidecars", "written_for"});
      if (json->root().find("format") != nullptr && json->root().find("files") != nullptr) {
        parsed.push_back(std::move(json));
      }
    });
  }
  return parsed;
}

/// What the manifest or provenance.json says.
struct Account {
  /// One for each version of the file that can be read.
  std::vector<FileTable> tables;
  std::set<std::string> sidecars;
  std::optional<Owner> owner;
  /// Set if the file's format number cannot be accepted, as when a newer spritebake wrote it.
  std::optional<Error> newer;

  bool lists(const std::string& name) const {
    return std::ranges::any_of(tables, [&](const FileTable& table) { return table.contains(name); });
  }
};

Account read_account(Disk& disk, const std::string& path, int format) {
  Account account;
  for (const std::unique_ptr<JsonFile>& json : parse_record(disk, path)) {
    if (!Diagnostics().attempt([&] { account.tables.push_back(read_file_table(json->root().at("files"))); })) continue;
    account.owner = read_owner(json->root());
    Diagnostics().attempt([&] {
      for (const Json& name : json->root().at("sidecars").items()) account.sidecars.insert(name.string());
    });
    try {
      check_format(json->root(), format);
    } catch (const Error& error) {
      account.newer = error;
    }
  }
  return account;
}

bool has_facts(Disk& disk, const std::string& folder, const std::string& name, const FileFacts& facts) {
  Observation wanted{.stat = {.size = facts.bytes}, .digest = facts.digest};
  return file_is_unchanged(disk, join_path(folder, name), wanted);
}

/// Whether most of the art that provenance.json lists is among `inputs`, unchanged. Returns nothing if provenance.json
/// is missing or cannot be parsed. With `same_rule_counts`, an unchanged rule is enough.
std::optional<bool> has_same_art(Disk& disk, const std::string& folder, const std::vector<Observation>& inputs,
                                 bool same_rule_counts) {
  const std::string path = join_path(folder, provenance_name);
  if (disk.stat(path).kind != FileKind::file) return std::nullopt;
  std::string text = read_file(disk, path, limits::written_file_bytes).bytes;
  Provenance::Table before;
  if (!Diagnostics().attempt([&] { before = read_provenance(JsonFile(path, std::move(text)).root()).inputs; })) {
    return std::nullopt;
  }
  size_t same = 0;
  for (const Observation& input : inputs) {
    const auto old = before.find(composed(input.source.label));
    if (input.type != Observation::Type::file || old == before.end() || old->second != to_hex(input.value)) continue;
    if (old->first != "rule") ++same;
    if (old->first == "rule" && same_rule_counts) return true;
  }
  before.erase("rule");
  return before.empty() || 2 * same > before.size();
}

/// Whether records that name `owner` are the claimant's.
bool are_own_records(Disk& disk, const std::string& folder, const std::optional<Owner>& owner,
                     const Claimant& claimant) {
  if (owner == claimant.owner) return true;
  if (!claimant.inputs) return !owner;
  if (claimant.owner.type == Owner::Type::rule && (!owner || owner->type == Owner::Type::rule)) {
    // Where letter case is ignored, a rule that was renamed from UI to ui still has the same folder.
    return !owner || fold_case(owner->name) == fold_case(claimant.owner.name);
  }
  return has_same_art(disk, folder, claimant.inputs(), !owner).value_or(!owner);
}

void add_account(Disk& disk, const std::string& folder, const Account& account, const Account& other,
                 Ownership& ownership) {
  for (const FileTable& table : account.tables) {
    ownership.written.insert({manifest_name, provenance_name});
    for (const auto& [name, facts] : table) {
      ownership.claimed.insert(name);
      // A file counts as ours only if the other record or its own bytes confirm that.
      // A single flipped bit in a record can turn our page-3.png into the artist's page-7.png.
      if (other.lists(name) || has_facts(disk, folder, name, facts)) ownership.written.insert(name);
    }
  }
  for (const std::string& name : account.sidecars) {
    if (is_sidecar_name(name) && ownership.claimed.contains(std::string(without_extension(name))))
      ownership.written.insert(name);
  }
}

/// Adds the files that the cache remembers writing.
/// The folder may have been emptied and refilled since, so a file counts as written only if its bytes still match.
void add_remembered(Disk& disk, const std::string& folder, const FileTable& remembered, Ownership& ownership) {
  const bool is_only_record = ownership.written.empty();
  for (const auto& [name, facts] : remembered) {
    if (!ownership.written.contains(name) && has_facts(disk, folder, name, facts)) ownership.written.insert(name);
  }
  if (!is_only_record || ownership.written.empty()) return;
  for (const auto& [name, facts] : remembered) ownership.claimed.insert(name);
}

/// Returns the ownership that the cache remembers, if the manifest and provenance.json are exactly the files that the
/// claimant last wrote. Hashing those two files is much faster than parsing them.
std::optional<Ownership> as_remembered(Disk& disk, const std::string& folder, const Claimant& claimant) {
  if (claimant.remembered_owner != claimant.owner || has_journal(disk, folder)) return std::nullopt;
  const std::array<std::string, 2> records = {manifest_name, provenance_name};
  std::atomic<bool> are_same = true;
  parallel_for(records.size(), [&](size_t i) {
    const auto found = claimant.remembered.find(records[i]);
    if (found == claimant.remembered.end() || !has_facts(disk, folder, records[i], found->second)) are_same = false;
  });
  if (!are_same) return std::nullopt;
  Ownership ownership;
  for (const auto& [name, facts] : claimant.remembered) ownership.written.insert(name);
  ownership.claimed = ownership.written;
  for (const std::string& name : records) ownership.hashed[name] = claimant.remembered.at(name);
  return ownership;
}

/// The key tells apart projects that share a cache, and stays the same when a project is moved with its cache.
Digest remembered_key(const Project& project, const std::string& folder) {
  const std::string root = project.disk.real_path(project.root);
  const std::string real = project.disk.real_path(folder);
  const std::string inside = relative_path(root, real);
  return hash_of("written in", inside.starts_with("../") ? real : inside,
                 relative_path(project.disk.real_path(project.cache), root));
}

Digest folders_key() { return hash_of("folders written"); }

}  // namespace

void write_owner(JsonWriter& json, const Owner& owner) {
  json.key("written_for").object().member("check", owner_checksum(owner.name));
  json.member(owner_keys[static_cast<size_t>(owner.type)], owner.name).end();
}

Ownership read_ownership(Disk& disk, const std::string& folder, const Claimant& claimant) {
  if (std::optional<Ownership> known = as_remembered(disk, folder, claimant)) return std::move(*known);
  const Account manifest = read_account(disk, join_path(folder, manifest_name), manifest_format);
  const Account provenance = read_account(disk, join_path(folder, provenance_name), provenance_format);
  const std::string journal_path = join_path(folder, journal_name);
  const std::optional<FileList> journal = read_file_list(disk, journal_path);
  const std::optional<Owner> owner = journal && journal->owner ? journal->owner : provenance.owner;
  Ownership ownership;
  if (are_own_records(disk, folder, owner, claimant)) {
    // One newer number may be damage. If both files have one, it is not.
    if (manifest.newer && provenance.newer) throw Error(*manifest.newer);
    ownership.was_interrupted = journal || disk.stat_link(staging_path(journal_path)).exists();
    if (journal) ownership.written = journal->names;
    add_account(disk, folder, manifest, provenance, ownership);
    add_account(disk, folder, provenance, manifest, ownership);
    add_remembered(disk, folder, claimant.remembered, ownership);
  } else {
    ownership.other = owner.value_or(Owner{Owner::Type::pack});
  }
  ownership.claimed.insert(ownership.written.begin(), ownership.written.end());
  return ownership;
}

Error foreign_file(const std::string& path, const std::optional<Owner>& other) {
  if (!other) {
    return {{path},
            "a file that no bake wrote is in the way of this output",
            "move it away, delete it, or write somewhere else"};
  }
  const std::string whose = other->type == Owner::Type::rule   ? "the atlas " + in_quotes(other->name)
                            : other->type == Owner::Type::pack ? "an atlas of other art"
                                                               : "the preview of another project";
  return {{path}, "this file belongs to " + whose, "give each a folder of its own, or empty this one first"};
}

void recall_files(Cache& cache, const Project& project, const std::string& folder, Claimant& claimant) {
  const std::optional<std::string> stored = cache.blob(remembered_key(project, folder));
  if (!stored) return;
  ByteReader in(*stored);
  claimant.remembered_owner = Owner{in.get<Owner::Type>(), std::string(in.text())};
  while (!in.done()) {
    FileFacts& facts = claimant.remembered[std::string(in.text())];
    facts = in.get<FileFacts>();
  }
}

void remember_files(Cache& cache, const Project& project, const std::string& folder, const Owner& owner,
                    std::span<const Observation> files) {
  ByteWriter out;
  out.put(owner.type, owner.name);
  for (const Observation& file : files) out.put(file.source.path, FileFacts{file.stat.size, file.digest});
  cache.put_blob(remembered_key(project, folder), out.bytes());
  std::set<std::string> folders = recall_folders(cache);
  if (!folders.insert(project.disk.real_path(folder)).second) return;
  out.clear();
  for (const std::string& path : folders) out.put(path);
  cache.put_blob(folders_key(), out.bytes());
}

std::set<std::string> recall_folders(Cache& cache) {
  const std::string stored = cache.blob(folders_key()).value_or("");
  std::set<std::string> folders;
  for (ByteReader in(stored); !in.done();) folders.emplace(in.text());
  return folders;
}

bool holds_remembered_atlas(Disk& disk, const std::string& folder, const Claimant& claimant) {
  if (claimant.remembered_owner != claimant.owner) return false;
  bool has_other_record = false;
  for (const char* name : {manifest_name, provenance_name}) {
    const auto found = claimant.remembered.find(name);
    if (found != claimant.remembered.end() && has_facts(disk, folder, name, found->second)) return true;
    has_other_record = has_other_record || disk.stat_link(join_path(folder, name)).exists();
  }
  return !has_other_record;
}

std::optional<FileList> read_file_list(Disk& disk, const std::string& path) {
  std::optional<FileList> list;
  for (const std::unique_ptr<JsonFile>& json : parse_record(disk, path)) {
    const Json& files = json->root().at("files");
    if (!files.is_array()) continue;
    if (!list) list = FileList{read_owner(json->root())};
    for (const Json& name : files.items()) {
      if (name.is_string() && is_contained_name(name.string())) list->names.insert(name.string());
    }
  }
  return list;
}

void write_file_list(Disk& disk, const std::string& path, const Owner& owner, const std::set<std::string>& names) {
  JsonWriter json;
  json.object(JsonWriter::lines).key("files").list(names, JsonWriter::lines).member("format", file_list_format);
  write_owner(json, owner);
  replace_file(disk, path, json.take_file());
}

bool has_journal(Disk& disk, const std::string& folder) {
  const std::string path = join_path(folder, journal_name);
  return disk.stat_link(path).exists() || disk.stat_link(staging_path(path)).exists();
}

void remove_journal(Disk& disk, const std::string& folder) {
  disk.remove(staging_path(join_path(folder, journal_name)));
  disk.remove(join_path(folder, journal_name));
}

bool passes_through_link(Disk& disk, const std::string& folder, const std::string& name) {
  for (std::string above = parent_of(name); above != "."; above = parent_of(above)) {
    if (disk.stat_link(join_path(folder, above)).kind == FileKind::link) return true;
  }
  return false;
}

}  // namespace spritebake

#include "engine/ownership.hpp"

#include <vector>

#include "base/files.hpp"
#include "base/json_text.hpp"
#include "base/limits.hpp"
#include "engine/provenance.hpp"

namespace spritebake {
namespace {

constexpr int journal_format = 1;

/// What the manifest or provenance.json says.
struct Account {
  bool is_damaged = false;
  std::optional<FileTable> files;
  std::unique_ptr<JsonFile> json;
};

/// Null if the file is absent or is no JSON. A failure to read it is thrown: it says nothing about the file.
std::unique_ptr<JsonFile> parse(Disk& disk, const std::string& path) {
  if (disk.stat(path).kind != FileKind::file) return nullptr;
  std::string text = read_file(disk, path, limits::written_file_bytes).bytes;
  std::unique_ptr<JsonFile> json;
  Diagnostics().attempt([&] { json = std::make_unique<JsonFile>(path, std::move(text), Words{"files", "format"}); });
  return json;
}

Account read_account(Disk& disk, const std::string& path) {
  Account account{.json = parse(disk, path)};
  if (!account.json) {
    account.is_damaged = disk.stat(path).exists();
    return account;
  }
  // Other programs write a manifest.json too.
  const Json& root = account.json->root();
  if (!root.is_object() || root.find("format") == nullptr || root.find("files") == nullptr) return account;
  account.is_damaged = !Diagnostics().attempt([&] { account.files = read_file_table(root.at("files")); });
  return account;
}

bool has_facts(Disk& disk, const std::string& path, const FileFacts& facts) {
  Observation wanted{.stat = {.size = facts.bytes}, .digest = facts.digest};
  return file_is_unchanged(disk, path, wanted);
}

/// One newer number may be damage. If both files have one, it is not.
void refuse_newer(const Account& manifest, const Account& provenance) {
  if (!manifest.files || !provenance.files) return;
  if (Diagnostics().attempt([&] { check_format(provenance.json->root(), provenance_format); })) return;
  check_format(manifest.json->root(), manifest_format);
}

std::vector<std::string> read_journal(Disk& disk, const std::string& folder) {
  std::vector<std::string> names;
  const std::unique_ptr<JsonFile> journal = parse(disk, join_path(folder, journal_name));
  if (!journal) return names;
  Diagnostics().attempt([&] {
    for (const Json& name : journal->root().at("files").items()) {
      if (is_contained_name(name.string())) names.push_back(name.string());
    }
  });
  return names;
}

}  // namespace

Ownership read_ownership(Disk& disk, const std::string& folder) {
  const Account manifest = read_account(disk, join_path(folder, manifest_name));
  const Account provenance = read_account(disk, join_path(folder, provenance_name));
  refuse_newer(manifest, provenance);

  Ownership ownership{.was_interrupted = has_journal(disk, folder)};
  for (std::string& name : read_journal(disk, folder)) ownership.written.insert(std::move(name));
  for (const auto& [one, other] : {std::pair(&manifest, &provenance), std::pair(&provenance, &manifest)}) {
    if (!one->files) continue;
    ownership.written.insert({manifest_name, provenance_name});
    for (const auto& [name, facts] : *one->files) {
      ownership.claimed.insert(name);
      // One flipped bit can turn our page-3.png into the artist's page-7.png.
      const bool confirmed = other->files && other->files->contains(name);
      if (confirmed || has_facts(disk, join_path(folder, name), facts)) ownership.written.insert(name);
    }
  }
  ownership.claimed.insert(ownership.written.begin(), ownership.written.end());
  ownership.is_unknown = !manifest.files && !provenance.files && (manifest.is_damaged || provenance.is_damaged);
  return ownership;
}

bool has_journal(Disk& disk, const std::string& folder) {
  const std::string path = join_path(folder, journal_name);
  return disk.stat_link(path).exists() || disk.stat_link(staging_path(path)).exists();
}

void write_journal(Disk& disk, const std::string& folder, const std::set<std::string>& names) {
  std::vector<std::string> items;
  items.reserve(names.size());
  for (const std::string& name : names) items.push_back(json_string(name));
  const JsonMembers root = {{"files", json_array_lines(items, 1)}, {"format", std::to_string(journal_format)}};
  replace_file(disk, join_path(folder, journal_name), json_object_lines(root, 0) + "\n");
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

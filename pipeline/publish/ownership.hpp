// The one rule for every command that writes or deletes: a file is ours only if we recorded writing it in that folder.
//
// An atlas's folder has four records. The manifest and provenance.json both list the other files. The journal lists
// those of a bake that did not finish. The cache remembers what the last bake wrote there, which still holds when
// version control has put older records back. Any of them may be missing, damaged or forged, and none of their names
// can lead out of the folder. The manifest leaves out sidecars, whose bytes an engine changes; the other three name
// them.
//
// provenance.json and the journal also name their owner. A link to an atlas's folder, a copy of it and another pack's
// output all have records, but of another owner, and those claim nothing. Records that name no owner are taken at
// their word, since stored ones may lack the name and damage can erase it.
//
// No record in the folder names a project, because output is the same bytes wherever it is baked. Once a rule is gone,
// only the cache can tell its atlas from that of another project with the same output folder.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "atlas/manifest.hpp"
#include "cache/record.hpp"
#include "project/project.hpp"

namespace spritebake {

constexpr const char* journal_name = ".journal";

/// Whether this is how Godot or Unity names the import settings of the file whose name has one ending fewer.
inline bool is_sidecar_name(std::string_view name) { return name.ends_with(".import") || name.ends_with(".meta"); }

/// Whom the files of a folder were written for.
struct Owner {
  enum class Type : uint8_t { rule, pack, preview };

  Type type = Type::rule;
  /// A rule's name, or else a digest of the folder that the art or the project is in.
  std::string name;

  bool operator==(const Owner&) const = default;
};

/// Adds the member "written_for".
void write_owner(JsonWriter& json, const Owner& owner);

/// A command that wants to change an atlas's folder.
struct Claimant {
  Owner owner;
  /// What it has read, or empty if it only removes files. A pack's folder also belongs to whatever reads the same art,
  /// since a path can be typed in many ways.
  std::function<std::vector<Observation>()> inputs;
  /// What its cache says that it wrote in this folder.
  FileTable remembered;
  /// Whom it wrote them for.
  std::optional<Owner> remembered_owner;
};

struct Ownership {
  /// Files that the claimant surely wrote, to be removed when they are no longer wanted.
  std::set<std::string> written;
  /// Those, and files that it wrote by one record only: they may be replaced, but not removed.
  std::set<std::string> claimed;
  /// Its journal is there, or the start of one.
  bool was_interrupted = false;
  /// Whom the folder's records name instead of the claimant. A pack with no name stands for any other art.
  std::optional<Owner> other;
  /// Files that had to be hashed to find this out, so that they need not be again.
  FileTable hashed;
};

/// Throws an Error if a newer spritebake baked the folder.
Ownership read_ownership(Disk& disk, const std::string& folder, const Claimant& claimant);

/// The error that stops a command because it would replace a file that is not its own.
Error foreign_file(const std::string& path, const std::optional<Owner>& other = {});

/// The cache's record of what this project wrote in a folder.
void recall_files(Cache& cache, const Project& project, const std::string& folder, Claimant& claimant);
void remember_files(Cache& cache, const Project& project, const std::string& folder, const Owner& owner,
                    std::span<const Observation> files);
/// The real path of every folder for which the cache was given such a record, by any project.
std::set<std::string> recall_folders(Cache& cache);
/// Whether the claimant's cache recorded writing an atlas in the folder, and no other has taken its place since.
bool holds_remembered_atlas(Disk& disk, const std::string& folder, const Claimant& claimant);

/// A list of files with their owner: a journal, or the record of a preview.
struct FileList {
  std::optional<Owner> owner;
  std::set<std::string> names;
};

/// Nothing if the file is absent or is no such list.
std::optional<FileList> read_file_list(Disk& disk, const std::string& path);
/// Durably, and all at once.
void write_file_list(Disk& disk, const std::string& path, const Owner& owner, const std::set<std::string>& names);

bool has_journal(Disk& disk, const std::string& folder);
void remove_journal(Disk& disk, const std::string& folder);

/// Whether a folder on the way from `folder` to `name` is a link, which might lead anywhere.
bool passes_through_link(Disk& disk, const std::string& folder, const std::string& name);

}  // namespace spritebake

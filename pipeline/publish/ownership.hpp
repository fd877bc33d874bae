// Every command that writes or deletes follows one rule: a file is ours only if we recorded writing it in that folder.
//
// An atlas's folder has four records. The manifest and provenance.json both list the other files. The journal lists the
// files of a bake that did not finish. The cache remembers what the last bake wrote there, which stays true when
// version control restores older records. Any record may be missing, damaged or forged, and no name in a record is
// allowed to lead out of the folder. The manifest leaves out sidecars, because an engine changes their bytes. The other
// three records list them.
//
// provenance.json and the journal also name their owner. A link to an atlas's folder, a copy of that folder and another
// pack's output all have records. Those records name another owner, so they give us no claim to any file. Records that
// name no owner are trusted, because stored records may lack the name and damage can erase it.
//
// No record in the folder names a project, because the output has the same bytes wherever it is baked.
// Once a rule is gone, only the cache can tell its atlas from that of another project with the same output folder.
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

/// Whether the name is that of a Godot or Unity import settings file.
/// Both engines append an extension to the asset's file name.
inline bool is_sidecar_name(std::string_view name) { return name.ends_with(".import") || name.ends_with(".meta"); }

/// The rule, pack or preview for which a folder's files were written.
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
  /// Returns the inputs that the command has read. It is unset if the command only removes files.
  /// A pack's folder also belongs to any command that reads the same art, because one path can be typed in many ways.
  std::function<std::vector<Observation>()> inputs;
  /// The files that the command wrote in this folder, according to its cache.
  FileTable remembered;
  /// The owner for which the `remembered` files were written.
  std::optional<Owner> remembered_owner;
};

struct Ownership {
  /// Files that the claimant surely wrote, to be removed when they are no longer wanted.
  std::set<std::string> written;
  /// The `written` files, and files that only one record attributes to the claimant.
  /// The latter may be replaced but not removed.
  std::set<std::string> claimed;
  /// Whether the folder holds the claimant's journal, or a partly written one.
  bool was_interrupted = false;
  /// The owner that the folder's records name, if that is not the claimant.
  /// A pack with no name stands for any other art.
  std::optional<Owner> other;
  /// The files that were hashed to determine ownership, so that they need not be hashed again.
  FileTable hashed;
};

/// Throws an Error if a newer spritebake baked the folder.
Ownership read_ownership(Disk& disk, const std::string& folder, const Claimant& claimant);

/// The error that stops a command because it would replace a file that is not its own.
Error foreign_file(const std::string& path, const std::optional<Owner>& other = {});

/// These two read and write the cache's record of the files that this project wrote in a folder.
void recall_files(Cache& cache, const Project& project, const std::string& folder, Claimant& claimant);
void remember_files(Cache& cache, const Project& project, const std::string& folder, const Owner& owner,
                    std::span<const Observation> files);
/// Returns the real path of every folder for which any project has called `remember_files` on this cache.
std::set<std::string> recall_folders(Cache& cache);
/// Whether the claimant's cache recorded writing an atlas in the folder, and no other has taken its place since.
bool holds_remembered_atlas(Disk& disk, const std::string& folder, const Claimant& claimant);

/// A list of files with their owner: a journal, or the record of a preview.
struct FileList {
  std::optional<Owner> owner;
  std::set<std::string> names;
};

/// Returns nothing if the file is missing or is not a file list.
std::optional<FileList> read_file_list(Disk& disk, const std::string& path);
/// Replaces the file atomically and durably.
void write_file_list(Disk& disk, const std::string& path, const Owner& owner, const std::set<std::string>& names);

bool has_journal(Disk& disk, const std::string& folder);
void remove_journal(Disk& disk, const std::string& folder);

/// Whether a folder on the way from `folder` to `name` is a link, which might lead anywhere.
bool passes_through_link(Disk& disk, const std::string& folder, const std::string& name);

}  // namespace spritebake

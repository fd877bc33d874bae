// Which files in an atlas's folder an earlier bake wrote. No other file there is ever replaced or removed.
//
// Three files say so: the manifest and provenance.json, which both list the rest, and the journal of a bake that did
// not finish. Any of them may be missing, damaged or forged, and none of their names can lead out of the folder.
#pragma once

#include <set>
#include <string>

#include "base/disk.hpp"

namespace spritebake {

constexpr const char* journal_name = ".journal";

struct Ownership {
  /// Files that a bake surely wrote, to be removed when they are no longer wanted.
  std::set<std::string> written;
  /// Those, and files that a bake wrote by one account only: they may be replaced, but not removed.
  std::set<std::string> claimed;
  /// The manifest or provenance.json is there but unreadable, and nothing tells what it listed.
  bool is_unknown = false;
  /// A journal is there, or the start of one.
  bool was_interrupted = false;
};

/// Throws an Error if a newer spritebake baked the folder.
Ownership read_ownership(Disk& disk, const std::string& folder);

bool has_journal(Disk& disk, const std::string& folder);
/// Durably, and all at once.
void write_journal(Disk& disk, const std::string& folder, const std::set<std::string>& names);
void remove_journal(Disk& disk, const std::string& folder);

/// Whether a folder on the way from `folder` to `name` is a link, which might lead anywhere.
bool passes_through_link(Disk& disk, const std::string& folder, const std::string& name);

}  // namespace spritebake

// Works out which folders and names to watch, so that a change to any path that a bake used is noticed.
//
// Only folders are watched, because an editor that saves by renaming replaces the file.
// A path depends on each of its components, through every symbolic link, up to the first component that does not exist.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_set>

#include "bake/session.hpp"
#include "platform/notifier.hpp"
#include "project/project.hpp"

namespace spritebake {

/// The paths to watch. Each is absolute, or relative to the project's folder.
struct FollowedPaths {
  /// The paths that were read or looked for.
  std::unordered_set<std::string> named;
  std::unordered_set<std::string> listed;
};

struct Coverage {
  struct Folder {
    /// The folder's path, with all links resolved.
    std::string path;
    bool listed = false;
    /// The names to watch for.
    /// They are case-folded, because on a disk that ignores case a rule may spell a name differently.
    std::unordered_set<std::string> names;
  };

  /// The project's folder, with all links resolved.
  std::string root;
  std::map<WatchId, Folder> folders;
  /// The folders and links that the paths lead through.
  /// Each is case-folded, and has the links in its parent path resolved.
  std::unordered_set<std::string> ways;
  /// Whether a path leads through a link, so that a file may have several paths.
  bool has_links = false;
  /// The error that left some folders unwatched, if there was one.
  std::optional<Diagnostic> gap;

  /// Whether the event is about a path that was named, or about a watched folder itself.
  bool names(const FolderEvent& event) const;
  /// Whether the event changes a folder's listing. Listings leave out hidden names and the `unlisted` paths.
  bool lists(const FolderEvent& event, const std::set<std::string>& unlisted) const;
  /// Returns the path that the event is about, with the links in its parent path resolved.
  /// Returns nothing if the path is not known.
  std::optional<std::string> place_of(const FolderEvent& event) const;
  /// Whether the current watches still cover the same paths after events at `places`.
  /// They do if none of the places is in `ways`, and each is now a plain file or absent.
  bool outlasts(const std::set<std::string>& places, Disk& disk) const;
  /// Adds the paths that the event is about to `saves`.
  void add_save(const FolderEvent& event, const std::set<std::string>& unlisted, Saves& saves) const;
};

/// Places the watches that `paths` need.
Coverage cover(const Project& project, const FollowedPaths& paths, Notifier& notifier);

}  // namespace spritebake
